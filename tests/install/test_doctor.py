import json
import os
import time

import pytest

from openmem.api import OpenMem
from openmem.install import doctor
from openmem.install.connectors import claude_code
from openmem.models import DAY, Run
from tests import transcripts
from tests.fake_ollama import FakeOllama


@pytest.fixture
def findings(openmem, hosts, monkeypatch):
    """Set everything up, and return a function that gives doctor's findings of one state, by part."""
    monkeypatch.setattr(doctor, "succeeds", lambda python, *arguments: os.path.exists(python))
    openmem("setup", "--yes")

    def examine(state="fault", *arguments):
        status, text = openmem("doctor", "--json", *arguments)
        found = [json.loads(line) for line in text.splitlines()]
        assert status == any(finding["state"] == "fault" for finding in found)
        return {finding["part"]: finding["text"] for finding in found if finding["state"] == state}

    return examine


def record_run(finished_at, problem=None):
    with OpenMem() as memory:
        memory._store.runs.add(Run(finished_at, finished_at, True, 0, 0, 0, problem))


def test_a_sound_machine_has_no_fault_and_every_part_is_reported(findings, tree):
    before = tree()
    assert findings() == {}
    assert {"database", "Codex", "scheduler", "model", "embedder"} <= set(findings("ok"))
    assert {"hourly job", "backlog"} <= set(findings("todo"))  # Nothing shows yet that it works.
    assert "words alone" in findings("ok")["embedder"]
    assert tree() == before


def test_before_setup_it_says_to_run_setup_and_creates_nothing(openmem, home):
    status, text = openmem("doctor")
    assert (status, "openmem setup" in text) == (1, True)
    assert list(home.iterdir()) == []


def test_notices_a_removed_entry_file_or_job(findings, hosts, home, programs):
    for path in (home / ".claude.json", home / ".codex/hooks.json"):
        path.write_bytes(hosts[path])
    (home / ".openclaw/hooks/openmem/plugin.js").unlink()
    (programs / "crontab.table").write_text("")
    faults = findings()
    assert set(faults) == {"Claude Code", "Codex", "OpenClaw", "scheduler"}
    assert all("openmem setup --only" in text for text in faults.values())


def test_notices_that_the_hosts_use_another_database(findings, home):
    assert "another database" in findings("fault", "--db", home / "other.db")["Codex"]


def test_notices_an_interpreter_that_is_gone(findings, openmem, monkeypatch):
    monkeypatch.setattr("sys.executable", "/gone/python")
    openmem("setup", "--yes")
    assert "/gone/python" in findings()["scheduler"]


def test_notices_a_job_that_fails_has_stopped_or_never_ran(findings, settings):
    os.utime(settings.config.with_name("hourly.sh"), (0, 0))
    assert "never run" in findings()["scheduler"]
    record_run(int(time.time()) - 4 * DAY)
    assert "has not run since" in findings()["hourly job"]
    record_run(int(time.time()), "The disk is full.")
    assert "The disk is full." in findings()["hourly job"]
    record_run(int(time.time()))
    assert findings() == {}


def test_names_a_transcript_that_cannot_be_read(findings, openmem, write):
    path = write(".claude/projects/p/s.jsonl", '{"a new": "format"}\n')
    openmem("compress")
    assert str(path) in findings()["Claude Code"]


@pytest.mark.parametrize("offset", [0, 8192])
def test_names_recover_for_a_damaged_database(findings, settings, offset):
    with open(settings.db, "r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 8192)
    assert "openmem recover" in findings()["database"]


def test_names_recover_for_a_lost_database_that_has_backups(findings, openmem, settings):
    openmem("compress")
    settings.db.unlink()
    assert "openmem recover" in findings()["database"]


def test_reminds_of_codexs_hooks_until_they_are_trusted(findings, home):
    assert "Hooks need review" in findings("todo")["Codex"]
    with open(home / ".codex/config.toml", "a") as file:
        for place in ("session_start:1:0", "user_prompt_submit:0:0", "stop:0:0", "post_tool_use:0:0"):
            file.write(f'[hooks.state."{home}/.codex/hooks.json:{place}"]\ntrusted_hash = "sha256:0"\n')
    assert "Codex" not in findings("todo")


def test_a_host_that_was_removed_since_setup_is_no_fault(openmem, hosts, home):
    openmem("setup", "--yes")
    (home / ".codex").rename(home / "gone")
    assert openmem("doctor").status == 0


def test_faults_come_first_and_then_what_is_to_do(findings, openmem, home):
    (home / ".pi/agent/mcp.json").unlink()
    states = [line.split()[0] for line in openmem("doctor").text.splitlines()]
    assert list(dict.fromkeys(states)) == ["fault", "todo", "ok"]
    assert states == sorted(states, key=states.index)


def test_a_home_with_no_agent_is_not_all_green(openmem):
    openmem("setup", "--yes")
    assert "todo  agents" in openmem("doctor").text


def test_counts_the_transcripts_that_are_not_read(findings, openmem, home):
    chats = [transcripts.write("codex", home, [f"Question {number}?"]) for number in range(3)]
    assert "not read yet: 3." in findings("todo")["backlog"]
    openmem("compress")
    chats[0].append(["Asked long ago."])
    chats[1].append(["Asked just now."], time.time())
    assert "not read yet: 1." in findings("todo")["backlog"]
    openmem("compress")
    assert "backlog" in findings("ok")


def test_names_and_counts_what_a_reader_does_not_know(findings, openmem, home):
    transcripts.write("claude-code", home, ["Hello.", *(f"<novel_note>Note {n}.</novel_note>" for n in range(2))])
    openmem("compress")
    assert "<novel_note> (2)" in findings("todo")["formats"]


def test_names_an_idle_exclusion_a_pause_a_lost_folder_and_what_waits_for_review(findings, openmem, home):
    for folder in ("shop", "clients"):
        (home / folder).mkdir()
    openmem("add", "The shop closes at noon.", "--project", home / "shop")
    parts = {"exclusions": "~/cleints", "pause": "openmem resume", "projects": "shop", "review": "review: 1."}
    openmem("config", "set", "exclude", "~/clients")
    assert not set(parts) & set(findings("todo"))
    openmem("add", "The till is slow.", "--source", "agent")
    (home / "shop").rmdir()
    openmem("config", "set", "exclude", "~/cleints")
    openmem("pause")
    todo = findings("todo")
    assert [part for part, words in parts.items() if words not in todo.get(part, "")] == []


def test_asks_for_setup_after_an_upgrade_that_has_more_hooks(findings, openmem, monkeypatch):
    with monkeypatch.context() as upgraded:
        upgraded.setitem(claude_code.EVENTS, "NewEvent", None)
        assert "openmem setup --only claude-code" in findings("todo")["Claude Code"]
        openmem("setup", "--yes", "--only", "claude-code")
        assert "Claude Code" in findings("ok")


def test_a_model_that_answers_500_is_a_fault(findings, monkeypatch):
    with FakeOllama() as ollama:
        monkeypatch.setenv("OLLAMA_HOST", ollama.host)
        monkeypatch.setenv("OPENMEM_EXTRACTOR", "auto")
        assert "model" in findings("ok")
        ollama.fault = 500
        assert "model" in findings()


def test_a_quick_look_finds_the_same_without_copying_the_database(findings, settings, home, monkeypatch):
    (home / ".pi/agent/mcp.json").unlink()
    whole = doctor.Doctor(settings).examine()
    monkeypatch.setattr(doctor.Store, "open_copy", None)
    assert [found.part for found in set(doctor.Doctor(settings, quick=True).examine()) - set(whole)] == ["database"]
