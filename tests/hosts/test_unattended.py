import json

import pytest

from openmem.hosts.openclaw.access import owners_project
from openmem.hosts.unattended import EXTRACTING, UNATTENDED, note_unattended, started_by
from tests.hosts.reading import coding_hosts, read
from tests.transcripts import write

TURNS = ["I am allergic to peanuts.", ("assistant", "Noted.")]


def is_unread(chat, settings):
    reading = read(chat, settings)
    return reading.events == [reading.end]


def test_the_environment_tells_who_started_the_host():
    assert started_by({"OPENCLAW_CLI": "1"}) == "openclaw"
    assert started_by({"OPENCLAW_CLI": "1", EXTRACTING: "1"}) == "openmem"
    assert started_by({"OPENCLAW_STATE_DIR": "/srv/claw", "OPENCLAW_CLI": ""}) is None


@pytest.mark.parametrize("host", ["openclaw", "openclaw-sqlite"])
@pytest.mark.parametrize("kind", sorted(UNATTENDED))
def test_a_session_that_is_given_nothing_yields_nothing(kind, host, home, settings):
    chat = write(host, home, TURNS, key=f"{kind}:1")
    assert owners_project({"sessionKey": chat.key, "agentId": "main", "trigger": "user"}, settings) is None
    assert is_unread(chat, settings)


def test_the_trace_tells_the_kind_of_a_session_that_has_left_the_index(home, settings):
    chat = write("openclaw", home, TURNS)
    chat.path.with_suffix(".trajectory.jsonl").write_text('{"sessionKey":"agent:main:openai:1"}\n')
    assert is_unread(chat, settings)


@coding_hosts
@pytest.mark.parametrize("folder", [".openclaw/workspace", ".openclaw-work/workspace-sales", "claw", "claw/sales"])
def test_a_run_in_an_openclaw_workspace_is_not_read(folder, host, home, settings):
    (home / ".openclaw").mkdir()
    agents = {"defaults": {"workspace": "~/claw"}, "list": [{"id": "sales"}]}
    (home / ".openclaw/openclaw.json").write_text(json.dumps({"agents": agents}))
    assert is_unread(write(host, home, TURNS, folder=home / folder, headless=True), settings)
    assert not is_unread(write(host, home, TURNS, folder=home / "claw/app", headless=True), settings)


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_what_the_owner_types_in_a_workspace_is_read(host, home, settings):
    assert not is_unread(write(host, home, TURNS, folder=home / ".openclaw/workspace"), settings)


@coding_hosts
@pytest.mark.parametrize("heading", ["Conversation info (untrusted metadata):", "Conversation info: ⟦openclaw:ctx⟧"])
def test_a_prompt_in_openclaws_envelope_ends_the_reading(heading, host, home, settings):
    prompt = f'[Mon 2027-01-04 10:00 UTC] {heading}\n```json\n{{"sender_id": "2002"}}\n```\n\nHello.'
    assert is_unread(write(host, home, [prompt, *TURNS], headless=True), settings)


@coding_hosts
def test_talk_about_openclaw_does_not_end_the_reading(host, home, settings):
    chat = write(host, home, [*TURNS, "What is this?\n[OpenClaw heartbeat poll]", "Thanks."], headless=True)
    assert read(chat, settings).texts[-1] == "Thanks."


@coding_hosts
def test_a_session_that_a_hook_noted_is_read_no_further(host, home, settings):
    chat = write(host, home, TURNS)
    first = read(chat, settings)
    note_unattended(settings, chat.session)
    assert read(chat.append(TURNS), settings, first).turns == []
    assert is_unread(chat, settings)


@pytest.mark.parametrize("host", ["claude-code", "codex", "opencode", "copilot-cli", "pi"])
@pytest.mark.parametrize("is_headless", [False, True])
def test_a_scripted_session_is_marked(host, is_headless, home, settings):
    assert read(write(host, home, TURNS, headless=is_headless), settings).header.is_headless == is_headless
