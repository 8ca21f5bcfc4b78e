import os
import shutil
import subprocess
import sys

import pytest

from openmem.errors import OpenMemError, Unreadable
from openmem.hosts.registry import READERS, find_session, find_sources
from tests.hosts.reading import Reading, source_of
from tests.transcripts import BUILDERS, write


@pytest.fixture
def chats(home):
    return {host: write(host, home, [f"Said in {host}."]) for host in BUILDERS}


def found(settings, folder=None):
    return sorted((source.host, source.path) for source in find_sources(settings._replace(sessions_dir=folder)))


def expected(chats):
    return sorted((host.removesuffix("-sqlite"), str(chat.path)) for host, chat in chats.items())


def test_finds_every_host_and_nothing_in_an_empty_home(chats, settings, monkeypatch, tmp_path):
    assert found(settings) == expected(chats)
    monkeypatch.setenv("HOME", str(tmp_path / "empty"))
    assert found(settings) == []


@pytest.mark.parametrize(
    ("variable", "host", "below"),
    [
        ("OPENCLAW_STATE_DIR", "openclaw", ".openclaw"),
        ("OPENCLAW_HOME", "openclaw", ""),
        ("CLAUDE_CONFIG_DIR", "claude-code", ".claude"),
        ("CODEX_HOME", "codex", ".codex"),
        ("GEMINI_CLI_HOME", "gemini-cli", ""),
        ("XDG_DATA_HOME", "opencode", ".local/share"),
        ("COPILOT_HOME", "copilot-cli", ".copilot"),
        ("PI_CODING_AGENT_DIR", "pi", ".pi/agent"),
        ("PI_CODING_AGENT_SESSION_DIR", "pi", ".pi/agent/sessions"),
    ],
)
def test_follows_the_hosts_variables(variable, host, below, settings, monkeypatch, tmp_path):
    chat = write(host, tmp_path / "elsewhere", ["Hello."])
    monkeypatch.setenv(variable, str(tmp_path / "elsewhere" / below))
    assert found(settings) == [(host, str(chat.path))]


@pytest.mark.parametrize("host", BUILDERS)
def test_a_named_folder_may_be_at_any_depth(host, home, settings):
    chat = write(host, home, ["Hello."])
    for folder in chat.path.parents[: len(chat.path.relative_to(home).parts)]:
        assert found(settings, folder) == expected({host: chat})


def test_loose_files_go_to_one_reader_each_by_their_content(chats, settings, tmp_path):
    loose = tmp_path / "loose"
    loose.mkdir()
    hosts = [host for host in READERS if host not in ("pi", "opencode")]  # Those are told by their place or name.
    for number, host in enumerate(hosts):
        shutil.copy(chats[host].path, loose / f"session-{number}.jsonl")
    settings = settings._replace(sessions_dir=loose)
    texts = {s.host: Reading(READERS[s.host].read(s, None, settings)).texts for s in find_sources(settings)}
    assert texts == {host: [f"Said in {host}."] for host in hosts}


@pytest.mark.parametrize("host", BUILDERS)
def test_finds_the_one_session_that_a_hook_names(host, chats, home, settings):
    chat, name = write(host, home, ["Another."]), host.removesuffix("-sqlite")
    for path in (None, str(chat.path), str(home / "gone.jsonl")):
        (source,) = find_session(name, settings, path, chat.session)
        assert source == source_of(chat, settings)
    assert find_session(name, settings, None, "no-such-session") == []


def test_a_hook_may_name_a_transcript_outside_the_usual_folder(settings, tmp_path):
    chat = write("pi", tmp_path / "elsewhere", ["Hello."])
    assert [source.path for source in find_session("pi", settings, str(chat.path))] == [str(chat.path)]
    assert find_session("pi", settings._replace(sessions_dir=tmp_path / "home"), str(chat.path)) == []


def test_finds_what_gemini_wrote_in_the_sandbox_of_macos(home, settings):
    chat = write("gemini-cli", home / ".cache", ["Hello."])
    assert found(settings) == [("gemini-cli", str(chat.path))]


def test_the_hosts_other_files_are_no_transcripts(chats, home, settings):
    claude, openclaw = chats["claude-code"].path, chats["openclaw"].path
    endings = ("trajectory.jsonl", "checkpoint.1.jsonl", "jsonl.corrupt-1-f.jsonl", "jsonl.lock")
    for path in [
        *(openclaw.with_name(f"{openclaw.stem}.{ending}") for ending in endings),
        claude.with_suffix("") / "subagents/agent-1.jsonl",
        *(home / name for name in (".claude/history.jsonl", ".claude/plugins/log.jsonl", ".codex/session_index.jsonl")),
        *(home / ".openclaw" / name for name in ("openclaw.json", "workspace/data.jsonl")),
    ]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("{}")
    assert found(settings) == found(settings, home) == expected(chats)


@pytest.mark.parametrize("is_named", [False, True])
def test_bad_files_are_reported_and_stop_nothing(is_named, chats, home, settings):
    folder = chats["claude-code"].path.parent
    (folder / "unknown.jsonl").write_text('{"a": 1}\n')
    (folder / "dangling.jsonl").symlink_to("nowhere")
    (folder / "loop.jsonl").symlink_to("loop.jsonl")
    os.mkfifo(folder / "pipe.jsonl")
    database = home / ".openclaw/agents/broken/agent/openclaw-agent.sqlite"
    database.parent.mkdir(parents=True)
    database.write_text("no database" * 99)
    settings, unreadable, turns = settings._replace(sessions_dir=home if is_named else None), set(), 0
    for source in find_sources(settings):
        try:
            turns += len(Reading(READERS[source.host].read(source, None, settings)).turns)
        except Unreadable:
            unreadable.add(os.path.basename(source.path))
    assert (unreadable, turns) == ({"unknown.jsonl", "loop.jsonl", database.name}, len(chats))


def test_a_named_folder_that_is_missing_is_an_error(home, settings):
    with pytest.raises(OpenMemError, match="not a folder"):
        found(settings, home / "typo")


def test_listing_loads_no_decoder(chats):
    code = (
        "import sys; from openmem.hosts.registry import find_sources; from openmem.settings import load_settings;"
        "print(len(list(find_sources(load_settings()))), sys.modules.keys() & {'msgspec', 'zstandard', 'json5'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == f"{len(chats)} set()\n"
