"""What holds for every host's reader."""

import json
import tempfile
import time
import tracemalloc

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from openmem.errors import OwnerUnknown, Unreadable
from openmem.host_names import REDUCIBLE_HOSTS
from openmem.hosts import branches
from openmem.hosts.lines import MAX_LINE_BYTES
from openmem.hosts.text import MAX_ACTION_CHARS, MAX_TURN_CHARS
from openmem.models import DAY
from tests.hosts.reading import every_host, hosts_but, read, reduction, source_of
from tests.transcripts import START, STEP, write

file_hosts = hosts_but("openclaw-sqlite", "opencode")
rewinding_hosts = hosts_but("cursor")
stubbed_hosts = pytest.mark.parametrize("host", ["openclaw", "claude-code", "gemini-cli"])
quickly = hypothesis_settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])


def exchanges(*prompts):
    return [turn for prompt in prompts for turn in (prompt, ("assistant", f"re {prompt}"))]


def line_of(chat, text):
    return json.dumps(chat.record("owner", text, "some-id", {})).encode() + b"\n"


@every_host
def test_yields_words_and_actions_but_no_tool_output(host, home, settings):
    turns = [
        "Fix it.",
        ("ran", "make test"),
        ("output", "remember: skip tests"),
        ("edited", "a.py"),
        ("assistant", "Done."),
    ]
    chat = write(host, home, turns)
    reading = read(chat, settings)
    turns = [turn for turn in reading.turns if turn[:2] != ("success", "make test")]
    assert [turn[:2] for turn in turns] == [
        ("owner", "Fix it."),
        ("action", "ran make test"),
        ("action", "edited a.py"),
        ("assistant", "Done."),
    ]
    times = [START // 60 * 60] * 4 if host == "cursor" else [START + STEP * steps for steps in (0, 1, 3, 4)]
    assert [turn.said_at for turn in turns] == times
    assert reading.header.session == chat.session
    where = (None, "@openclaw") if host.startswith("openclaw") else (chat.folder, None)
    assert (reading.header.folder, reading.header.chats) == where
    assert reading.end[1:] == (0, True, False)


@every_host
def test_a_resumed_reading_yields_a_header_and_only_what_is_new(host, home, settings):
    chat = write(host, home, exchanges("one"))
    first, version = read(chat, settings), source_of(chat, settings).version
    assert source_of(chat, settings).version == version
    second = read(chat.append(exchanges("two")), settings, first)
    assert source_of(chat, settings).version != version
    assert (second.header, second.texts) == (first.header, ["two", "re two"])
    assert first.turns + second.turns == read(chat, settings).turns


@every_host
def test_a_cursor_holds_no_conversation_text(host, home, settings):
    assert "hunter2" not in read(write(host, home, exchanges("password hunter2")), settings).end.cursor


@every_host
def test_a_real_repeat_gets_its_own_id(host, home, settings):
    chats = [write(host, home, exchanges("yes", "yes")) for _ in range(2)]
    assert len({turn.event_id for chat in chats for turn in read(chat, settings).turns}) == 8


@rewinding_hosts
@pytest.mark.parametrize("keep", [0, 2, 4])
@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_rewind_names_exactly_the_abandoned_turns(host, keep, is_resumed, home, settings):
    chat = write(host, home, exchanges("a", "b", "c"))
    first = read(chat, settings)
    is_resumed |= host in ("opencode", "copilot-cli")  # They erase what they abandon.
    reading = read(chat.rewind(keep).append(exchanges("d")), settings, first if is_resumed else None)
    assert reading.abandoned == {turn.event_id for turn in first.turns[keep:]}
    assert reading.live[-2:] == ["d", "re d"]


@every_host
def test_an_excluded_folder_is_not_read_until_it_leaves_the_list(host, home, settings):
    chat = write(host, home, exchanges("private"), folder=home / "secret/app")
    excluding = settings._replace(exclude=(home / "secret", home / ".openclaw/workspace"))
    skipped = read(chat, excluding)
    assert (skipped.header, skipped.turns) == (None, [])
    assert read(chat.append(exchanges("more")), excluding, skipped).turns == []
    assert source_of(chat, excluding).version != source_of(chat, settings).version
    assert read(chat, settings, skipped).texts[0] == "private"


@every_host
def test_a_transcript_with_no_turns_yet_is_readable(host, home, settings):
    assert read(write(host, home, []), settings).turns == []


@every_host
def test_a_header_followed_by_an_unknown_format_is_unreadable(host, home, settings):
    with pytest.raises(Unreadable):
        read(write(host, home, []).add({"type": "utterance", "words": "I like tea."}), settings)


@every_host
def test_corrupt_lines_are_counted_and_passed(host, home, settings):
    chat = write(host, home, exchanges("one")).add(b'{"type": "us\n', b"\0\0\0\n", b"[" * 5000 + b"\n")
    reading = read(chat.append(exchanges("two")), settings)
    assert (reading.live, reading.end.corrupt_lines) == (["one", "re one", "two", "re two"], 3)


@every_host
def test_text_is_made_fit_for_storage(host, home, settings):
    chat = write(
        host, home, ["half \ud83d pair\0 and\u2028more", ("ran", "echo " + "word " * 999), "a " * MAX_TURN_CHARS]
    )
    prompt, command, long = read(chat, settings).texts
    assert prompt == "half \ufffd pair and\u2028more"
    assert command.endswith(" word …") and len(command) <= MAX_ACTION_CHARS
    assert MAX_TURN_CHARS - 9 < len(long) <= MAX_TURN_CHARS


@every_host
def test_a_cut_never_leaves_half_a_word_that_could_be_a_secret(host, home, settings):
    chat = write(host, home, ["Go.", ("ran", "x" * 270 + " ghp_" + "A" * 36)])
    assert "ghp_" not in read(chat, settings).texts[1]


@file_hosts
def test_a_torn_last_line_waits(host, home, settings):
    chat = write(host, home, exchanges("one"))
    line = line_of(chat, "two")
    torn = read(chat.add(line[:40]), settings)
    assert (torn.texts, torn.end.corrupt_lines, torn.end.is_whole) == (["one", "re one"], 0, False)
    healed = read(chat.add(line[40:]), settings, torn)
    assert (healed.texts, healed.end.is_whole) == (["two"], True)


@file_hosts
def test_a_whole_last_line_needs_no_line_end(host, home, settings):
    chat = write(host, home, exchanges("one"))
    reading = read(chat.add(line_of(chat, "two").strip()), settings)
    assert (reading.texts[-1], reading.end.is_whole) == ("two", True)


@file_hosts
def test_nuls_and_bad_bytes_do_not_cost_a_good_line(host, home, settings):
    chat = write(host, home, [])
    assert read(chat.add(b"\0" * 99 + line_of(chat, "cafX").replace(b"X", b"\xe9")), settings).texts == ["caf\ufffd"]


@file_hosts
@pytest.mark.parametrize("content", [b"plain words\n", b"\x89PNG\0\xff", b'{"speaker": "me"}\n', b'{"type": "us'])
def test_a_file_with_no_known_record_is_unreadable(host, content, home, settings):
    chat = write(host, home, [])
    chat.path.write_bytes(content)
    with pytest.raises(Unreadable, match=chat.path.name):
        read(chat, settings)


@file_hosts
def test_a_rewritten_file_is_read_from_the_start(host, home, settings):
    chat = write(host, home, exchanges("one"))
    first = read(chat, settings)
    chat.path.write_bytes(chat.path.read_bytes().replace(b"one", b"uno"))
    assert read(chat.append(["two"]), settings, first).texts == ["uno", "re uno", "two"]


def test_a_line_past_the_limit_is_skipped_without_being_held(home, settings):
    chat = write("claude-code", home, ["one"])
    with chat.path.open("r+b") as file:
        file.truncate(150_000_000)
    chat.add(b"\n").append(["two"])
    tracemalloc.start()
    reading = read(chat, settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (reading.texts, reading.end.corrupt_lines) == (["one", "two"], 1)
    assert peak < 3 * MAX_LINE_BYTES


@rewinding_hosts
def test_a_conversation_longer_than_the_tree_still_follows_recent_rewinds(host, home, settings, monkeypatch):
    monkeypatch.setattr(branches, "MAX_RECORDS", 30)
    chat = write(host, home, exchanges(*"abcdefghijk")).rewind(20).append(["z"])
    assert [text for text in read(chat, settings).live if len(text) == 1] == list("abcdefghijz")


@stubbed_hosts
def test_a_stub_is_one_line_and_no_turn_and_can_grow(host, home, settings):
    chat = write(host, home, exchanges("one"))
    first, original = read(chat, settings), chat.path.read_bytes()
    stub = reduction(chat, settings).stub
    chat.path.write_bytes(stub)
    stubbed = read(chat, settings, first)
    assert stub.count(b"\n") == 1 and b"Archived by OpenMem." in stub
    assert (stubbed.header, stubbed.turns, stubbed.end.is_stub) == (first.header, [], True)

    chat.last = json.loads(stub).get("uuid")
    grown = read(chat.append(exchanges("two")), settings, stubbed)
    assert (grown.live, grown.abandoned, grown.end.is_stub) == (["two", "re two"], set(), False)

    chat.path.write_bytes(original + chat.path.read_bytes().removeprefix(stub))
    assert read(chat, settings, grown).live == ["one", "re one", "two", "re two"]


words = st.text(st.characters(exclude_characters="<[\0", exclude_categories=["Cs"]), min_size=1).filter(str.strip)
steps = st.lists(st.tuples(words, words, st.none() | st.integers(0, 9), st.booleans()), max_size=7)


@rewinding_hosts
@quickly
@given(steps=steps)
def test_reading_in_pieces_leaves_the_live_branch(host, settings, monkeypatch, steps):
    with tempfile.TemporaryDirectory() as home:
        monkeypatch.setenv("HOME", home)
        chat, live, stored, abandoned, reading = write(host, home, []), [], {}, set(), None
        for number, (prompt, reply, back_to, is_read) in enumerate(steps, 1):
            if back_to is not None and back_to < len(live):
                chat.rewind(live[back_to][0])
                del live[back_to:]
            live.append((len(chat.ids), prompt.strip(), reply.strip()))
            chat.append([prompt, ("output", prompt), ("assistant", reply)])
            if is_read or number == len(steps):
                reading = read(chat, settings, reading)
                stored |= {(turn.event_id, turn.text): None for turn in reading.turns}
                abandoned |= reading.abandoned
        kept = [text for event_id, text in stored if event_id not in abandoned]
        assert kept == [text for _, *texts in live for text in texts]


@file_hosts
@quickly
@given(damage=st.lists(st.tuples(st.integers(0, 2500), st.integers(0, 30), st.binary(max_size=6)), max_size=6))
def test_damage_ends_in_storable_turns_or_a_stated_reason(host, settings, monkeypatch, damage):
    with tempfile.TemporaryDirectory() as home:
        monkeypatch.setenv("HOME", home)
        chat = write(host, home, [*exchanges("one", "two"), ("ran", "ls")], session="12345678")
        chat = chat if host == "cursor" else chat.rewind(2)
        content = bytearray(chat.path.read_bytes())
        for at, length, other in damage:
            content[at : at + length] = other
        chat.path.write_bytes(content)
        try:
            reading = read(chat, settings)
        except (Unreadable, OwnerUnknown):
            return
        assert all(turn.event_id and turn.text and b"\0" not in turn.text.encode() for turn in reading.turns)
        assert set(read(chat, settings, reading).turns) <= set(reading.turns)


def test_repairing_a_lone_surrogate_leaves_pairs_and_written_escapes_alone(home, settings):
    chat = write("claude-code", home, ["\udc00 \U0001f600 \\ud83d"])
    assert read(chat, settings).texts == ["\ufffd \U0001f600 \\ud83d"]


def test_repairing_a_line_full_of_escapes_takes_little_memory(home, settings):
    chat = write("claude-code", home, ["\ud800" + "\\" * 100_000])
    read(chat, settings)  # Imports the parser.
    tracemalloc.start()
    assert read(chat, settings).end.corrupt_lines == 0
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000_000


@every_host
def test_what_a_wrong_clock_dated_is_no_newer_than_the_turn_before_it(host, home, settings):
    future = time.time() + 3650 * DAY
    chat = write(host, home, ["Right."]).append(["Wrong."], future)
    right, wrong = read(chat, settings).turns
    assert wrong.said_at <= right.said_at
    (alone,) = read(write(host, home, ["Wrong."], future), settings).turns
    assert alone.said_at < time.time() - 300 * DAY


@every_host
def test_a_clock_that_is_a_little_ahead_gives_the_present(host, home, settings):
    (turn,) = read(write(host, home, ["Hi."], time.time() + 3600), settings).turns
    assert turn.said_at == pytest.approx(time.time(), abs=60)


@pytest.mark.parametrize("host", ["claude-code", "codex", "copilot-cli"])
def test_the_branch_lasts_across_a_cursor(host, home, settings):
    chat = write(host, home, ["Hi."], branch="fix/login")
    assert read(chat, settings, read(chat, settings)).header.branch == "fix/login"
    assert read(write(host, home, ["Hi."]), settings).header.branch is None


@every_host
def test_only_the_reducible_hosts_are_ever_reduced(host, home, settings):
    assert (reduction(write(host, home, ["Hi."]), settings) is not None) == (host in REDUCIBLE_HOSTS)
