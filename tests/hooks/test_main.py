import io
import json
import os
import subprocess
import sys
import time

import pytest

from openmem.api import OpenMem
from openmem.files import locking
from openmem.hooks.main import main
from openmem.hosts.openclaw.passes import redeem_pass
from openmem.models import HOUR, Run
from tests.sharing import run_git

START = {"hook_event_name": "SessionStart", "session_id": "s1", "source": "startup"}
QUESTION = "Which port does the staging database listen on?"
PROMPT = {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": QUESTION}
TURN = {"hook_event_name": "before_prompt_build", "sessionKey": "agent:main:main", "agentId": "main", "trigger": "user"}


@pytest.fixture
def memory(monkeypatch):
    monkeypatch.setenv("OPENMEM_BOOTSTRAP_LIMIT", "1")
    with OpenMem() as memory:
        memory.add("Dana sails a Folkboat.", importance=0.9)
        memory.add("The staging database listens on port 6543.")
        yield memory


@pytest.fixture
def hook(monkeypatch, capsys):
    def answer(event, *arguments):
        data = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        main(list(arguments or ["claude-code"]))
        return json.loads(capsys.readouterr().out or "{}")

    return answer


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_session_start_comes_in_the_hosts_envelope(hook, memory, host):
    output = {"hookEventName": "SessionStart", "additionalContext": memory.context()}
    assert hook(START, host) == {"hookSpecificOutput": output}
    assert "Folkboat" in output["additionalContext"]


def test_a_session_gets_its_own_projects_memories(hook, memory, home, monkeypatch):
    monkeypatch.setenv("OPENMEM_BOOTSTRAP_LIMIT", "12")
    memory.add("Billing deploys on Tuesdays.", project=str(home / "billing"))
    assert "Tuesdays" in str(hook(START | {"cwd": str(home / "billing")}))
    assert "Tuesdays" not in str(hook(START | {"cwd": str(home / "other")}))


def test_a_prompt_recalls_a_memory_once_a_session_and_again_after_compaction(hook, memory):
    assert "6543" not in str(hook(START))
    assert "6543" in str(hook(PROMPT))
    assert hook(PROMPT) == {}
    hook(START | {"source": "resume"})
    assert hook(PROMPT) == {}
    assert "6543" in str(hook(PROMPT | {"session_id": "s2"}))
    hook(START | {"source": "compact"})
    assert "6543" in str(hook(PROMPT))


def test_a_prompt_does_not_repeat_what_the_start_gave(hook, memory, monkeypatch):
    monkeypatch.setenv("OPENMEM_BOOTSTRAP_LIMIT", "12")
    assert "6543" in str(hook(START))
    assert hook(PROMPT) == {}


def test_recall_can_be_turned_off_and_skips_the_hosts_own_prompts(hook, memory, monkeypatch):
    assert hook(PROMPT | {"prompt": f"<task-notification>{QUESTION}"}) == {}
    monkeypatch.setenv("OPENMEM_PROMPT_RECALL", "off")
    assert hook(PROMPT) == {}


def test_gemini_gets_the_start_with_its_first_prompt_only(hook, memory):
    event = PROMPT | {"hook_event_name": "BeforeAgent"}
    output = hook(event, "gemini-cli")["hookSpecificOutput"]
    assert output["hookEventName"] == "BeforeAgent"
    assert all(word in output["additionalContext"] for word in ("Folkboat", "6543"))
    assert hook(event, "gemini-cli") == {}


def test_long_memories_fit_the_tightest_host(hook, memory, monkeypatch):
    monkeypatch.setenv("OPENMEM_BOOTSTRAP_LIMIT", "5000")
    for number in range(30):
        memory.add(f"{number} " + "记" * 3000, reconcile=False)
    assert 2000 < len(hook(START, "codex")["hookSpecificOutput"]["additionalContext"].encode()) <= 10_000


def test_the_start_says_when_the_job_keeps_failing(hook, memory):
    for _ in range(3):
        memory._store.runs.add(Run(int(time.time()), int(time.time()), False, 0, 0, 0, "It broke."))
    assert "openmem doctor" in str(hook(START))


def test_answers_while_a_writer_holds_the_lock(hook, memory):
    with memory._store.transaction():
        assert "Folkboat" in str(hook(START))
        assert "6543" in str(hook(PROMPT))


def test_without_a_database_it_says_and_creates_nothing(hook, home):
    assert hook(START) == hook(PROMPT) == {}
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    "event", [b"{", b"[]", b"\xff\x00", b'{"cwd": 5}', b'{"hook_event_name": "Stop"}', b"[" * 9999]
)
@pytest.mark.parametrize("host", ["codex", "openclaw"])
def test_bad_input_gives_nothing_and_no_failure(hook, memory, event, host):
    assert hook(event, host) == {}


def test_a_damaged_database_or_setting_gives_nothing_and_no_failure(hook, home, monkeypatch):
    (home / "bad.db").write_bytes(b"not a database" * 99)
    assert hook(START, "codex", "--db", "bad.db") == {}
    monkeypatch.setenv("OPENMEM_BOOTSTRAP_LIMIT", "many")
    assert hook(START) == {}


def test_odd_text_in_a_prompt_or_session_id_is_only_text(hook, memory, settings):
    assert "6543" in str(hook(PROMPT | {"session_id": "../../x\0", "prompt": f"{QUESTION} \ud83d"}))
    assert os.listdir(settings.folder / "injected") == ["claude-code-x"]


def test_the_records_of_old_sessions_are_swept(hook, memory, settings):
    hook(START)
    os.utime(settings.folder / "injected/claude-code-s1", (0, 0))
    hook(START | {"session_id": "s2"})
    assert os.listdir(settings.folder / "injected") == ["claude-code-s2"]


@pytest.mark.parametrize("arguments", [[], ["nobody"], ["codex", "--what"]])
def test_a_usage_error_exits_0_since_2_would_block_the_prompt(arguments):
    done = subprocess.run([sys.executable, "-m", "openmem", "hook", *arguments], input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout, b"Usage" in done.stderr) == (0, b"", True)


def test_loads_no_heavy_library(memory):
    command = [sys.executable, "-X", "importtime", "-m", "openmem", "hook", "gemini-cli"]
    event = json.dumps(PROMPT | {"hook_event_name": "BeforeAgent"})
    done = subprocess.run(command, input=event, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "6543" in done.stdout
    assert not loaded & {"click", "dataclasses", "logging", "numpy", "msgspec", "ollama", "rich"}


def test_openclaw_gets_the_start_on_every_turn_and_a_recall_once_an_hour(hook, memory, monkeypatch):
    first, second = (hook(TURN | {"prompt": QUESTION}, "openclaw") for _ in range(2))
    assert "Folkboat" in first["context"]
    assert "6543" in first["recall"]
    assert second == first | {"recall": ""}
    later = time.time() + HOUR + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert "6543" in hook(TURN | {"prompt": QUESTION}, "openclaw")["recall"]


def test_openclaw_gets_a_pass_for_the_owner_and_nothing_for_a_stranger(hook, memory, settings):
    call = TURN | {"hook_event_name": "before_tool_call"}
    assert redeem_pass(settings, hook(call, "openclaw")["pass"]) == "@openclaw"
    stranger = {"channel": "telegram", "senderId": "2002"}
    assert hook(call | stranger, "openclaw") == hook(TURN | stranger, "openclaw") == {}


@pytest.mark.parametrize(
    ("host", "event", "key"),
    [
        ("copilot-cli", START, "additionalContext"),
        (
            "cursor",
            {"hook_event_name": "sessionStart", "conversation_id": "c", "workspace_roots": ["."]},
            "additional_context",
        ),
    ],
)
def test_other_hosts_get_their_own_envelope(hook, memory, host, event, key):
    assert hook(event, host) == {key: memory.context()}


def test_only_a_prompt_that_may_last_gets_the_nudge(hook, memory, monkeypatch):
    lasting = PROMPT | {"prompt": "Remember that we never deploy on Fridays."}
    assert "memory_add" in str(hook(lasting))
    assert hook(PROMPT | {"prompt": "ok"}) == {}
    assert "memory_add" not in str(hook(PROMPT | {"prompt": f"off the record: {lasting['prompt']}"}))
    assert "memory_exclude" in str(hook(PROMPT | {"prompt": "stop remembering this repo"}))
    memory.pause()
    assert hook(lasting) == {}
    memory.resume()
    monkeypatch.setenv("OPENMEM_NUDGE", "off")
    assert hook(lasting) == {}


def test_an_excluded_folder_and_an_agent_that_openclaw_runs_get_nothing(hook, memory, home, monkeypatch):
    memory.exclude("~/Clients/*")
    assert hook(START | {"cwd": str(home / "clients/acme/src")}) == {}
    assert hook(START) != {}
    monkeypatch.setenv("OPENCLAW_CLI", "1")
    assert hook(START) == hook(PROMPT) == {}


def test_a_worktree_is_known_from_its_first_hook_on(hook, memory, home):
    run_git("init", home / "shop")
    run_git("-C", home / "shop", "commit", "--allow-empty", "-m", "Start")
    run_git("-C", home / "shop", "worktree", "add", "--detach", home / "elsewhere/try")
    with locking(memory.settings.folder):  # As during a backup.
        hook(START | {"cwd": str(home / "elsewhere/try")})
    run_git("-C", home / "shop", "worktree", "remove", home / "elsewhere/try")

    assert memory._store.projects.register(str(home / "elsewhere/try")) == str(home / "shop")
