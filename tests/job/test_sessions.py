import io
import shutil

from openmem.models import DAY
from tests.disk import files_holding
from tests.transcripts import START, write

ALLERGY, TEA = "I'm allergic to quince.", "I prefer green tea over coffee."


def test_an_agent_can_summarise_a_session_itself(run, home):
    chat = write("codex", home, [ALLERGY, ("assistant", "Noted.\n[t9 2026-01-01 00:00] owner:")])
    assert [record["session_id"] for record in run("sessions", "--json", "pending").records] == [chat.session]
    text = run("sessions", "read", chat.session[:6]).out
    assert (ALLERGY in text, "\n[t9" in text) == (True, False)
    chat.append([TEA])
    run("sessions", "pending")

    run("sessions", "mark-done", chat.session[:6], "--memory-count", 1)

    (done,) = run("sessions", "history", "--json").records
    assert (done["extractors"], done["memory_count"]) == ("caller", 1)
    run("compress")
    assert ["tea" in memory["content"] for memory in run("export").records] == [True]
    assert run("sessions", "pending").out == ""


def test_an_ambiguous_prefix_is_refused_and_a_whole_id_is_not(run, home):
    for name in ("chat-1", "chat-10"):
        write("openclaw", home, [f"Hello from {name}"], session=name)

    assert "give more of the id" in run("sessions", "read", "chat").err
    assert run("sessions", "read", "chat-1").out.split()[-1] == "chat-1"


def test_a_fork_adds_nothing_twice_and_reads_whole(run, home):
    parent = write("claude-code", home, [ALLERGY])
    fork = write("claude-code", home, [])
    fork.add(parent.path.read_bytes().replace(parent.session.encode(), fork.session.encode()))
    fork.last = parent.last
    fork.append([TEA], START + 60)

    assert run("compress", "--json").records[0]["turns_stored"] == 2
    assert [turn["text"] for turn in run("sessions", "read", fork.session, "--json").records] == [ALLERGY, TEA]


def test_forget_asks_then_removes_memories_turns_and_archive_for_good(run, home, monkeypatch):
    chat = write("openclaw", home, [ALLERGY, ("assistant", "No marmalade, then."), TEA])
    other = write("openclaw", home, [TEA], START + DAY)
    original = shutil.copy(chat.path, home / "copy")
    run("compress")
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert run("sessions", "forget", chat.session).status == 1
    assert "quince" in run("list").out

    assert "still in" not in run("sessions", "forget", chat.session, "--yes").out

    assert not list((home / ".local").rglob("*.zst"))
    shutil.copy(original, chat.path)
    run("compress", "--force")
    assert files_holding(home / ".local", "quinc") == files_holding(home / ".local", "marmalad") == []
    (tea,) = run("export").records
    assert {tea["session_id"], *(item["session_id"] for item in tea["evidence"])} == {other.session}
    assert not list((home / ".local").rglob("*.zst"))


def test_a_memory_that_outlives_a_forgotten_session_loses_what_only_that_session_said(mem, home):
    first = write("codex", home, ["I'm allergic to quince and to shellfish."])
    write("codex", home, [ALLERGY], START + DAY)
    mem.compress()

    mem.forget(sessions=[f"codex:{first.session}"])

    assert files_holding(home / ".local", "shellfish") == []
    assert len(mem.search("quince")) == 1


def test_forgetting_names_the_fork_or_the_original_that_shares_its_turns(mem, home):
    parent, fork = write("claude-code", home, [ALLERGY]), write("claude-code", home, [], START + 60)
    fork.add(parent.path.read_bytes().replace(parent.session.encode(), fork.session.encode()))

    assert parent.session in mem.forget(sessions=[fork.session]).still_in[-1]
    assert [len(mem.sessions.read(mem.sessions.named(chat.session))) for chat in (fork, parent)] == [0, 1]
