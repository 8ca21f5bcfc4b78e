import time

import pytest


@pytest.fixture
def client(run, home):
    (home / "clients/acme/.git").mkdir(parents=True)
    run("add", "Acme pays late", "--project", home / "clients/acme")
    run("add", "Plays the oboe")


def test_exclusions_are_added_listed_and_removed(run, home, client):
    assert "`openmem projects forget acme`" in run("exclude", "~/clients/*").err
    assert "matches no folder" in run("exclude", "~/cleints").err
    assert run("exclude").out == f"{home}/clients/*\n{home}/cleints  (matches no folder)\n"
    assert run("exclude", "~/clients/*").out.startswith(f"Excluded {home}/clients/*.")

    run("exclude", "--remove", "~/cleints")

    assert run("exclude", "--json").records == [{"exclude": f"{home}/clients/*", "matches": True}]
    assert len(run("list", "--json").records) == 2


@pytest.mark.parametrize(("answer", "left"), [("y\n", 1), ("n\n", 2)])
def test_excluding_offers_to_forget_what_was_read(run, client, terminal, answer, left):
    terminal(answer)

    printed = run("exclude", "clients")

    assert (printed.status, "Acme pays late" in printed.out) == (0, True)
    assert len(run("list", "--json").records) == left


@pytest.mark.parametrize("words", [["2h"], ["for", "2", "hours"], ["2 hours"]])
def test_a_pause_lasts_as_long_as_was_said(run, words):
    (paused,) = run("pause", *words, "--json").records

    assert paused["until"] == pytest.approx(time.time() + 7200, abs=90)


def test_a_pause_without_an_end_shows_until_it_is_resumed(run):
    run("pause")
    assert "until `openmem resume`" in run("stats").out

    assert (run("resume").out, run("resume").out) == ("Remembering again.\n", "Not paused.\n")
    assert "Paused" not in run("stats").out
