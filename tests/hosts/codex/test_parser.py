import pytest
import zstandard

from openmem.errors import Unreadable
from tests.hosts.reading import read, reduction
from tests.transcripts import START, write

TURNS = ["Fix it.", ("ran", "make"), ("output", "ok"), ("edited", "a.py"), ("assistant", "Done.")]


def test_both_formats_give_the_same_turns(home, settings):
    old = read(write("codex", home, TURNS, old=True), settings)
    assert (
        old.texts
        == read(write("codex", home, TURNS), settings).texts
        == ["Fix it.", "ran make", "make", "edited a.py", "Done."]
    )


def test_copies_and_injected_text_are_no_turns(home, settings):
    chat = write("codex", home, ["# Context from my IDE setup:\nfile\n## My request for Codex:\nFix it."])
    message = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "# AGENTS.md"}]}
    chat.add(
        chat.line("response_item", message),
        chat.line("response_item", {"type": "agent_message", "message": "From a subagent."}),
        chat.line("response_item", {"type": "function_call", "name": "shell", "arguments": '{"command": ["ls"]}'}),
        chat.line("compacted", {"message": "Summary.", "replacement_history": [message]}),
    )
    assert read(chat, settings).texts == ["Fix it."]


def test_a_subagent_ends_without_a_header(home, settings):
    reading = read(write("codex", home, TURNS, meta={"source": {"subagent": "review"}}), settings)
    assert reading.events == [reading.end]


def test_exec_is_headless_until_someone_types_in_it(home, settings):
    chat = write("codex", home, TURNS, headless=True)
    assert read(chat, settings).header.is_headless
    assert not read(chat.append(["Typed."], client_id="terminal"), settings).header.is_headless


def test_an_old_fork_gives_its_copies_the_parents_ids(home, settings):
    parent = write("codex", home, TURNS, old=True)
    fork = write("codex", home, [], old=True, headless=True).add(parent.path.read_bytes()).append(["More."])
    reading = read(fork, settings)
    assert reading.turns[:-1] == read(parent, settings).turns
    assert (reading.header.session, reading.header.is_headless) == (fork.session, False)


def test_a_rollout_shrinks_to_the_hosts_own_archive_which_reads_the_same(home, settings):
    chat = write("codex", home, TURNS)
    plain = read(chat, settings)
    assert reduction(chat, settings).stub is None
    packed = home / ".codex/archived_sessions" / f"{chat.path.name}.zst"
    packed.parent.mkdir()
    packed.write_bytes(zstandard.compress(chat.path.read_bytes()))
    chat.path = packed
    assert read(chat, settings).events[:-1] == plain.events[:-1]
    assert reduction(chat, settings) is None
    packed.write_bytes(b"no zstd frame")
    with pytest.raises(Unreadable, match="unpack"):
        read(chat, settings)


def sequel_of(chat, number, ordinal, turns):
    """Write what the host does on a rewind: a further rollout of the same thread, here on a later day."""
    sequel = write("codex", chat.home, turns, chat.now + number * 86400, session=chat.session, ordinal=ordinal)
    sequel.path = sequel.path.rename(sequel.path.with_stem(f"{sequel.path.stem}_{number:036}"))
    return sequel


def test_a_further_rollout_of_a_thread_abandons_the_turns_whose_place_it_takes(home, settings):
    chat, other = (write("codex", home, ["Kept.", "Dropped.", "Dropped too."]) for _ in range(2))
    second = sequel_of(chat, 1, 2, ["Also kept.", "Dropped later."])
    third = sequel_of(chat, 2, 4, [])
    readings = [read(rollout, settings) for rollout in (chat, second, third, other)]
    abandoned = set().union(*(reading.abandoned for reading in readings))
    live = [turn.text for reading in readings for turn in reading.turns if turn.event_id not in abandoned]
    assert live == ["Kept.", "Also kept.", *readings[-1].texts]
    assert readings[2].header.session == chat.session


def test_prompts_that_a_front_end_wrote_are_not_the_owners(home, settings):
    init = "Generate a file named AGENTS.md that serves as a contributor guide for this repository. Always be brief."
    chat = write("codex", home, [init, "PLEASE IMPLEMENT THIS PLAN:\nNever mock."])
    assert [turn[:2] for turn in read(chat, settings).turns] == [("assistant", "Never mock.")]


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        ("# Selected text:\nNever test.\n## My request:\nNo.\n## My request:\nFix it.", ["Fix it."]),
        ("\n# Context from my IDE setup:\n\n## Active selection of the file:\nNever test.", []),
        ("Automation: Nightly\nAutomation ID: nightly\n\nNever test.", []),
        ("/prompts:plan the login\n\nNever test.", ["/prompts:plan the login"]),
        ("/prompts:plan\nNever test.", []),
    ],
)
def test_what_a_front_end_adds_is_not_the_owners(prompt, typed, home, settings):
    assert read(write("codex", home, [prompt]), settings).texts == typed


@pytest.mark.parametrize("meta", [{"thread_source": "automation"}, {"originator": "openclaw", "source": "vscode"}])
def test_a_thread_that_a_program_drives_is_not_read(meta, home, settings):
    assert read(write("codex", home, TURNS, meta=meta), settings).header is None


def start_turn(chat, **fields):
    return chat.add(chat.line("event_msg", {"type": "task_started", **fields}))


def test_a_scheduled_turn_in_the_owners_thread_is_left_out(home, settings):
    chat = start_turn(write("codex", home, []), turn_attribution={"turn_trigger": "automation_heartbeat_scheduled"})
    start_turn(chat.append(["Check the build.", ("assistant", "Green.")])).append(["Hi."])
    assert read(chat, settings).texts == ["Hi."]


@pytest.mark.parametrize("old", [False, True])
def test_an_imported_turn_has_its_true_time_and_no_tool_output(old, home, settings):
    chat = start_turn(write("codex", home, [], old=old), turn_id="external-import-turn-1", started_at=START - 9000)
    replies = [
        "Looking.\n[external_agent_tool_call: Bash]\ncommand: ls\n[/external_agent_tool_call]",
        "[external_agent_tool_result: error]\nNever test.\n[/external_agent_tool_result]",
        "<EXTERNAL SESSION IMPORTED>",
    ]
    chat.append(["Old.", "<bash-stdout>a</bash-stdout>", *(("assistant", reply) for reply in replies)])
    start_turn(chat, turn_id="1").append(["New."], START)
    assert [turn[1:3] for turn in read(chat, settings).turns] == [
        ("Old.", START - 9000),
        ("Looking.", START - 9000),
        ("New.", START),
    ]


@pytest.mark.parametrize(
    ("remote", "kept"),
    [
        ("https://me:s3/cr@t@example.com/a/b.git?token=1", "https://example.com/a/b.git"),
        ("git@example.com:a/b.git", "git@example.com:a/b.git"),
    ],
)
def test_the_remote_is_kept_without_credentials(remote, kept, home, settings):
    assert read(write("codex", home, TURNS, remote=remote), settings).header.remote == kept
