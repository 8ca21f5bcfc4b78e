"""The whole way, with the real hosts: setup, a fact, the other hosts, the job, reducing, restoring and uninstall."""

import json
import sys
import time

import pytest

from openmem.host_names import REDUCIBLE_HOSTS
from tests.e2e.coding_agents import ClaudeCode, Codex, CopilotCli, GeminiCli, Opencode, Pi
from tests.e2e.mock_servers import unquoted
from tests.e2e.openclaw import OpenClaw
from tests.e2e.programs import OPENCLAW_JSONL, OPENCLAW_LATEST
from tests.e2e.sandbox import Sandbox, wait_for
from tests.transcripts import write

pytestmark = pytest.mark.e2e

# The older OpenClaw needs just one other host to talk to.
AGENTS = {OPENCLAW_LATEST: (ClaudeCode, Codex, GeminiCli, Opencode, CopilotCli, Pi), OPENCLAW_JSONL: (ClaudeCode,)}
FACTS = {
    "openclaw": ("Always keep your answers under ninety words.", "ninety"),
    "claude-code": ("Always answer in Faroese.", "Faroese"),
    "codex": ("Remember that invoices are rendered with Typst.", "Typst"),
    "gemini-cli": ("Remember that the queue runs on Beanstalkd.", "Beanstalkd"),
    "opencode": ("Remember that our scripts are written in Elvish.", "Elvish"),
    "copilot-cli": ("Remember that we draw diagrams with Pikchr.", "Pikchr"),
    "pi": ("Remember that the warehouse measures distances in furlongs.", "furlongs"),
}
WAYS_OF_WORKING = ("openclaw", "claude-code")  # Only these facts pass between an assistant and a code project.
CONTENTS = "SELECT content FROM memories"
LESSON = "0b0e7a52-6a3c-4d0f-9a41-5d1c2f7e8b90"
IN_TWO_DAYS = """
import time
from openmem.api import OpenMem
now = time.time
time.time = lambda: now() + 2 * 86400
print(*OpenMem().compress(force=True).reduced, sep="\\n")
"""


class Machine:
    def __init__(self, box, release):
        self.box, self.seconds = box, {}
        hosts = OpenClaw(box, release), *(agent(box) for agent in AGENTS[release])
        self.hosts = {host.name: host for host in hosts}
        self.configs = {path: path.read_bytes() for host in hosts for path in host.configs}
        box.openmem("setup", "--yes", *(f"--reduce={name}" for name in REDUCIBLE_HOSTS))
        hosts[0].start()
        for name, host in self.hosts.items():
            host.say(FACTS[name][0])
            ended = time.monotonic()
            wait_for(lambda word=FACTS[name][1]: word in str(box.stored(CONTENTS)), 30)  # The job has not run.
            self.seconds[name] = round(time.monotonic() - ended, 1)
        print("Seconds from the end of a turn until its memory was stored:", self.seconds)


@pytest.fixture(scope="module", params=AGENTS)
def machine(request, tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("hosts")) as box:
        yield Machine(box, request.param)


@pytest.fixture(params=FACTS)
def name(request, machine):
    if request.param != "openclaw" and not machine.hosts["openclaw"].is_latest:
        pytest.skip("Tested beside the latest OpenClaw.")
    return request.param


def test_what_was_told_to_any_host_reaches_the_model_of(machine, name):
    seen = machine.hosts[name].say("Good morning.", session="second")
    tellers = WAYS_OF_WORKING if name == "openclaw" else machine.hosts
    assert [other for other in tellers if FACTS[other][1] not in seen] == []


def test_a_tool_call_is_answered(machine, name):
    machine.box.openmem("add", "The spare key is under the Wisteria.", "--importance", "0.1")
    host = machine.hosts[name]
    assert "Wisteria" not in host.say("Good day.", session="tools")
    assert "Wisteria" in host.say(host.call("memory_list", limit=50), session="tools")


def test_an_agent_adds_unasked_but_cannot_delete_unasked(machine, name):
    if name in ("openclaw", "copilot-cli", "pi"):
        pytest.skip("Setup does not decide what it asks.")
    host, content = machine.hosts[name], f"The build of {name} takes {len(name)} minutes."
    host.say(host.call("memory_add", content=content), session="writing")
    (added,) = (memory["id"] for memory in machine.box.memories() if memory["content"] == content)
    host.say(host.call("memory_delete", id=added), session="writing")
    machine.box.openmem("delete", str(added), "--yes")  # Fails if it is gone.


def test_a_prompt_recalls_what_bears_on_it(machine, name):
    box, host = machine.box, machine.hosts[name]
    for number, room in enumerate(["attic", "cellar", "garage", "porch", "pantry", "study"] * 2):
        box.openmem("add", f"Shelf {number} of the {room} holds crate {number}.", "--importance", "0.4")
    box.openmem("add", "The staging database listens on port 6543.", "--importance", "0.3")
    for tree in ("birch", "rowan", "alder"):
        box.openmem("add", f"A {tree} grows in plot {tree[::-1]}.", "--importance", "0.4")
    assert "port 6543" not in host.say("Good evening.", session="recall")
    assert "port 6543" in host.say("Which port does the staging database listen on?", session="recall")


def test_a_command_that_fails_as_one_did_before_gets_the_fix(machine, name):
    if name == "openclaw":
        pytest.skip("Its plugins cannot add to a tool's result.")
    box, host = machine.box, machine.hosts[name]
    error = "ModuleNotFoundError: No module named 'quince'"
    fix = ("assistant", "It failed because Marmalade was never declared. I added it to the dependencies.")
    work = ["Run the checks.", ("ran", "sh check.sh"), ("error", error), ("edited", f"{box.project}/deps.txt")]
    work += [("ran", "sh check.sh"), ("output", "Fine."), fix, "Thanks.", ("assistant", "Welcome.")]
    write("claude-code", box.home, work, session=LESSON, folder=box.project)
    box.write("billing/check.sh", f'echo "{error}"; exit 1')
    box.openmem("compress")
    assert "Marmalade" in host.say(host.run("sh check.sh"), session="lesson")


def test_rounds_of_inject_echo_and_compress_change_nothing(machine):
    def state():
        machine.box.openmem("compress", "--force")
        return [(memory["id"], memory["importance"], memory["content"]) for memory in machine.box.memories()]

    before = state()
    for number in range(4):
        for host in machine.hosts.values():
            host.say("ECHO", session=f"echo{number // 2}")
        assert state() == before
    for host in machine.hosts.values():
        echoes = machine.box.openmem("sessions", "read", host.sessions["echo1"])
        assert "Faroese" in echoes
    typed = "\n".join(machine.box.stored("SELECT text FROM turns WHERE role IN ('owner', 'failure')"))
    assert ("ECHO" in typed, "#1" in typed, "OpenMem" in typed) == (True, False, False)


def test_a_reduced_session_resumes_and_so_does_a_restored_one(machine, name):
    box, host = machine.box, machine.hosts[name]
    if name not in REDUCIBLE_HOSTS or getattr(host, "is_latest", False):
        pytest.skip("These transcripts are never reduced.")
    for session in ("reduced", "restored", "latest"):
        host.say(f"What is a zeugma, in session {session}?", session=session)
    assert box.run(sys.executable, "-c", IN_TWO_DAYS).stdout
    history = [json.loads(line) for line in box.openmem("sessions", "history", "--json").splitlines()]
    reduced = [json.dumps(entry) for entry in history if entry["is_reduced"]]
    assert all(any(f'"{host.sessions[session]}"' in entry for entry in reduced) for session in ("reduced", "restored"))

    time.sleep(6)  # Claude Code mends a broken chain of records when they are only seconds apart.
    seen = unquoted(host.say("What is a litotes?", session="reduced"))
    assert ("zeugma" in seen) == (name == "codex")  # Codex unpacks its own compressed file.
    box.openmem("sessions", "restore", host.sessions["restored"])
    assert "What is a zeugma, in session restored?" in unquoted(host.say("Go on.", session="restored"))
    box.openmem("sessions", "restore", host.sessions["reduced"])
    seen = unquoted(host.say("Go on.", session="reduced"))
    assert "litotes" in seen
    assert ("zeugma" in seen) == (name != "openclaw")  # OpenClaw starts a new branch in a stub.


def test_doctor_finds_no_fault(machine):
    assert machine.box.openmem("doctor").count("Found and connected") == len(machine.hosts)


def test_uninstall_leaves_the_other_entries_as_they_were_and_the_hosts_working(machine):
    machine.hosts["openclaw"].stop()
    machine.box.openmem("uninstall", "--yes")
    assert {path: path.read_bytes() for path in machine.configs} == machine.configs
    assert "mcpServers" not in json.loads((machine.box.home / ".claude.json").read_text())
    machine.hosts["openclaw"].start()
    for host in machine.hosts.values():
        seen = host.say("Good night.", session="after")
        assert "Faroese" not in seen
        assert "memory_recall" not in seen
