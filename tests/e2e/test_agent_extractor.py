"""The extractor `agent`, through the real commands of the three hosts."""

import json

import pytest

from tests.e2e.coding_agents import ClaudeCode, Codex, GeminiCli
from tests.e2e.sandbox import Sandbox
from tests.extraction.talk import item
from tests.transcripts import write

pytestmark = pytest.mark.e2e

SAID = "tabs over spaces here pls"
ANSWER = json.dumps({"memories": [item(1, SAID, "Use tabs, not spaces.", kind="rule")]})
KEYS = {ClaudeCode: "ANTHROPIC_API_KEY", Codex: "MOCK_KEY", GeminiCli: "GEMINI_API_KEY"}


@pytest.fixture(params=KEYS)
def host(request, tmp_path):
    with Sandbox(tmp_path) as box:
        host = request.param(box)
        box.openmem("setup", "--yes", "--only", host.name)
        box.openmem("add", "The canary sings.", "--importance", "1")
        box.variables["OPENMEM_EXTRACTOR"] = "agent"
        attached = box.write("notes.md", "The parrot talks.")
        write(host.name, box.home, [SAID, f"see @{attached} SAY {ANSWER.encode().hex()}"], folder=box.project)
        yield host


def transcripts(box):
    return {path for path in box.home.rglob("*.jsonl") if "log" not in path.name}


def offered_tools(request):
    offers = [*(request.get("tools") or ()), *(part for part in request.get("input", ()) if part.get("tools"))]
    return [offer for offer in offers if offer != {"functionDeclarations": []}]


def test_the_hosts_model_reads_the_session_with_no_tools_hooks_servers_or_transcript(host):
    box = host.box
    before = transcripts(box)

    box.openmem("compress", "--force")

    [request] = box.recorded()
    assert SAID in str(request)
    assert offered_tools(request) == []
    assert [word for word in ("OPENMEM.md", "memory_search", "parrot") if word in str(request)] == []
    assert transcripts(box) == before
    assert ("Use tabs, not spaces.", "extracted:agent") in [
        (each["content"], each["source"]) for each in box.memories()
    ]


def test_a_missing_login_leaves_the_session_pending_and_doctor_names_it(host):
    box = host.box
    del box.variables[KEYS[type(host)]]
    (box.home / ".claude/settings.json").unlink(missing_ok=True)  # It holds Claude Code's key too.

    box.openmem("compress", "--force", check=False)

    assert "is not logged in" in box.openmem("doctor", check=False)
    assert host.name in box.openmem("sessions", "pending")
