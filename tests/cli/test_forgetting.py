import io

import pytest

from tests.disk import files_holding
from tests.web.sample import fill


@pytest.fixture
def ids(mem):
    return fill(mem)


@pytest.mark.parametrize(("answer", "is_gone"), [("y\n", True), ("n\n", False)])
def test_on_a_terminal_delete_shows_what_will_go_and_asks(run, ids, home, terminal, answer, is_gone):
    terminal(answer)

    printed = run("delete", ids.pinned)

    assert printed.out.count("The user is allergic to walnuts.") == 1
    assert "for good?" in printed.err
    assert (printed.status == 0, files_holding(home, "walnuts") == []) == (is_gone, is_gone)


def test_in_a_pipe_delete_does_not_ask_and_prints_what_went(run, ids):
    printed = run("delete", ids.pinned)

    assert f"#{ids.pinned} [fact] The user is allergic to walnuts." in printed.out
    assert "loses: " in printed.out
    assert [(record["id"], record["deleted"]) for record in run("delete", ids.plain, "--json").records] == [
        (ids.plain, True)
    ]


def test_a_turn_is_forgotten_by_its_id(run, mem, ids, home):
    turn = mem.get(ids.pinned).evidence[0].turn

    assert "Deleted 1 memory and words of 1 turn." in run("delete", f"t{turn}").out
    assert files_holding(home, "walnuts") == []


@pytest.mark.parametrize("words", [["delete", "12"], ["projects", "forget", "ledger-api"]])
def test_a_dry_run_lists_what_the_real_one_then_does(run, ids, words):
    planned, _, summary = run(*words, "--dry-run").out.partition("Would delete ")

    assert "PgBouncer" in planned
    assert run(*words, "--yes").out.startswith(f"{planned}Deleted {summary}")


def test_a_project_is_never_forgotten_unasked(run, ids, home, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())

    assert run("projects", "forget", "ledger-api").status == 1
    assert files_holding(home, "PgBouncer") != []

    run("projects", "forget", "ledger-api", "--yes")
    assert files_holding(home, "PgBouncer") == []
