"""How commands ended, to-do lists and deletions, as the real hosts write them."""

import json

import pytest

from openmem.hosts.drift import unknown_shapes
from openmem.hosts.registry import READERS, find_sources
from tests.e2e.coding_agents import ClaudeCode, Codex, CopilotCli, GeminiCli, Opencode, Pi
from tests.e2e.openclaw import OpenClaw
from tests.e2e.programs import OPENCLAW_JSONL, OPENCLAW_LATEST
from tests.e2e.sandbox import Sandbox
from tests.hosts.reading import Reading

pytestmark = pytest.mark.e2e

FAILS, WORKS = "ls /no-such-folder", "ls ."
ITEM = "Ship it"
TOOLS = {
    ClaudeCode: ("Bash", "command", "TaskCreate", {"subject": ITEM, "description": "Soon."}),
    Codex: ("exec_command", "cmd", "update_plan", {"plan": [{"step": ITEM, "status": "pending"}]}),
    GeminiCli: ("run_shell_command", "command", "write_todos", {"todos": [{"description": ITEM, "status": "pending"}]}),
    Opencode: ("bash", "command", "todowrite", {"todos": [{"content": ITEM, "status": "pending", "priority": "low"}]}),
    CopilotCli: (
        "bash",
        "command",
        "sql",
        {"description": "Plan", "query": f"INSERT INTO todos (title) VALUES ('{ITEM}')"},
    ),
    Pi: ("bash", "command", None, None),
}


@pytest.fixture
def box(tmp_path, monkeypatch):
    with Sandbox(tmp_path) as box:
        monkeypatch.setenv("HOME", str(box.home))
        yield box


def call(tool, **arguments):
    return f"CALL {tool} {json.dumps(arguments)}"


def outcomes(settings):
    sources = [source for source in find_sources(settings) if not source.is_deleted]
    readings = [Reading(READERS[source.host].read(source, None, settings)) for source in sources]
    assert unknown_shapes(("any", reading.end.cursor) for reading in readings) == {}
    return {turn[:2] for reading in readings for turn in reading.turns if turn.role in ("success", "failure", "todo")}


EXPECTED = {("success", WORKS), ("failure", f"{FAILS}\nls: cannot access '/no-such-folder': No such file or directory")}


@pytest.mark.parametrize("kind", TOOLS, ids=lambda kind: kind.name)
def test_a_coding_agent_records_how_commands_ended_and_its_list(kind, box, settings):
    host, (shell, argument, planner, plan) = kind(box), TOOLS[kind]
    box.write(".claude/settings.json", json.dumps({"permissions": {"allow": ["Bash"]}}))
    box.write(".gemini/policies/all.toml", '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 900\n')
    box.variables["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = box.variables["CLAUDE_CODE_ENABLE_TASKS"] = "1"
    if kind is Codex:
        config = host.configs[0]
        config.write_text(f"tools.update_plan.enabled = true\n{config.read_text()}")
    for command in (FAILS, WORKS):
        host.say(call(shell, **{argument: command, "description": "Look"}))
    if planner:
        host.say(call(planner, **plan))
    assert outcomes(settings) == EXPECTED | ({("todo", f"[ ] {ITEM}")} if planner else set())


@pytest.mark.parametrize("release", [OPENCLAW_LATEST, OPENCLAW_JSONL])
def test_openclaw_records_how_commands_ended_and_what_the_person_deleted(release, box, settings):
    host = OpenClaw(box, release)
    host.start()
    for command in (FAILS, WORKS):
        host.say(call("exec", command=command))
    host.say("Hello.", session="second")
    box.run("openclaw", "gateway", "call", "sessions.delete", "--params", '{"key": "agent:main:explicit:second"}')
    assert outcomes(settings) == EXPECTED
    assert [source.session for source in find_sources(settings) if source.is_deleted] == ["second"]
