import io

import pytest

from tests import transcripts
from tests.disk import snapshot
from tests.web.sample import fill


def test_flags_work_before_and_after_the_verb(run, home):
    added = run("--db", home / "a.db", "--json", "add", "Plays the oboe", "--importance", 0, "--tag", "Music, #fun")
    listed = run("list", "--db", home / "a.db", "--json", "--tag", "music")

    assert added.records[0]["added"]
    assert [(m["content"], m["importance"], m["tags"]) for m in listed.records] == [
        ("Plays the oboe", 0, ["music", "fun"])
    ]
    assert run("list", "--json").records == []


def test_add_says_what_it_did(run):
    assert run("add", "The cache listens on port 7000").out.startswith("Added #1")
    assert run("add", "the cache listens on port 7000.").out.startswith("Already known: #1")
    assert "Replaced #1" in run("add", "The cache listens on port 7001").out
    assert run("add", "The cache listens on port 7001", "--no-reconcile").out.startswith("Added #3")
    assert "port 7000" in run("get", "#2").out
    assert run("get", 2, "--json").records[0]["replaced"][0]["id"] == 1


@pytest.mark.parametrize(
    "words",
    [
        ["add", " \n"],
        ["add", "x" * 4001],
        ["add", "Fine", "--category", "gossip"],
        ["add", "Fine", "--importance", "1.5"],
        ["add", "Fine", "--importance", "nan"],
        ["add", "Fine", "--importance", "high"],
        ["add", "Fine", "--catgory", "fact"],
        ["add", "--no-reconcil"],
        ["list", "--db", ""],
        ["delete", "--query", "oboe", "--tag", ",", "--yes"],
        ["sessions", "read", "\udcff"],
        ["get", "99"],
        ["get", "9" * 30],
        ["update", "99", "New text"],
        ["update", "1"],
        ["update", "1", "--revive"],
        ["delete", "1", "99"],
        ["delete", "one"],
        ["delete", "--yes"],
        ["delete", "--project", "*", "--yes"],
        ["delete", "--query", "", "--yes"],
        ["search", "x" * 4001],
        ["search", "oboe", "--limt", "3"],
        ["list", "--limit", "0"],
        ["list", "--since", "whenever"],
        ["list", "--host", "vim"],
        ["sessions", "read", "nothing"],
        ["frobnicate"],
        ["update", "1", "6"],
        ["update", "1", "#6, #7", "--project", "."],
        ["update", "1", "--reach", "everywhere"],
        ["add", "Fine", "--expires", "whenever"],
        ["add", "Fine", "--replaces", "99"],
        ["delete", "1", "t99"],
        ["projects", "merge", "shop", "store"],
        ["projects", "forget", "shop", "--yes"],
        ["config", "set", "bootstrap_limit", "many"],
        ["config", "set", "bootstrap_limt", "3"],
        ["exclude", "--remove", "nowhere"],
        ["exclude", "--forget"],
        ["pause", "whenever"],
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(run, home, words):
    run("add", "Plays the oboe")
    before = snapshot(home)

    printed = run(*words)

    assert (printed.status, printed.out, printed.err.count("\n")) == (1, "", 1)
    assert snapshot(home) == before


def test_text_stays_text(run):
    run("add", "-rf is \x1b[2Jbanned\x00 \udcff here\nand there")

    assert run("search", "-rf").out.startswith("#1 [general] -rf is banned here and there")
    assert run("search", "\udcff").status == 0


@pytest.mark.parametrize(("answer", "left"), [("y\n", 1), ("n\n", 3), ("", 3)])
def test_deleting_in_bulk_shows_what_will_go_and_asks(run, monkeypatch, answer, left):
    for text in ("Acme pays late", "The Acme contact is Ilse", "Globex pays late"):
        run("add", text, "--no-reconcile")
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))

    printed = run("delete", "--query", "acme")

    assert "Ilse" in printed.out
    assert "Globex" not in printed.out
    assert len(run("list", "--json").records) == left


def test_deleting_a_project_spares_global_memories(run):
    run("add", "Plays the oboe")
    run("add", "The shop is written in Go", "--project", "shop")

    run("delete", "--project", "shop", "--yes")

    assert [memory["content"] for memory in run("export").records] == ["Plays the oboe"]


def test_the_demo_shows_the_whole_job_and_touches_nothing(run, home):
    printed = run("compress", "--demo")

    was, now = (next(line for line in printed.out.splitlines() if line.startswith(word)) for word in ("was ", "now "))
    assert ("8080" in was, "8443" in now) == (True, True)
    assert "Archived and reduced 2 transcripts" in printed.out
    assert "24-hour" in printed.out.partition("# OPENMEM.md")[2]
    assert snapshot(home) == {}


@pytest.mark.parametrize("words", [["-h"], ["help"], ["help", "add"], ["add", "-h"], ["sessions", "read", "-h"]])
def test_help_answers_to_the_usual_names(run, words):
    assert run(*words).out.startswith("Usage: openmem")


def test_text_that_holds_a_dash_and_an_h_is_no_call_for_help(run):
    assert run("add", "-h prints sizes for humans").out.startswith("Added #1 [general] -h prints")
    assert run("search", "--", "-h").out.startswith("#1")


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (["serach", "x"], "search"),
        (["rm", "1"], "delete"),
        (["sessions", "pendng"], "pending"),
        (["config", "extracter"], "extractor"),
        (["projects", "forget", "storfront"], "storefront"),
        *(([*verb, "--project", "storfront"], "storefront") for verb in (["list"], ["search", "go"], ["recall", "go"])),
        *(
            ([*verb, "--project", "storfront"], "storefront")
            for verb in (["recent"], ["context"], ["add", "It is new"])
        ),
    ],
)
def test_a_slip_gets_a_suggestion(run, words, meant):
    run("add", "It is written in Go", "--project", "storefront")

    printed = run(*words)

    assert f"Did you mean `{meant}`?" in printed.err
    assert "No memories here yet" not in printed.err


def test_a_script_may_ask_about_a_project_that_has_nothing_yet(run):
    assert run("list", "--project", "new", "--json")[:2] == (0, "")


def test_reach_expiry_and_what_is_replaced_are_set_and_shown(run, home):
    for client in ("acme", "globex"):
        (home / client / "api/.git").mkdir(parents=True)
        run("add", f"It bills {client}", "--project", home / client / "api")
    run("add", "Is on leave", "--reach", "life", "--expires", "2099-03-01")
    assert "Replaced #3" in run("add", "Works mornings", "--reach", "life", "--replaces", "#3").out

    listed = run("list", "--history").out

    assert all(note in listed for note in ("project acme/api", "project globex/api", "life, until 2099-03-01"))
    assert [
        (m["reach"], m["expires_at"])
        for m in run("update", 3, "--reach", "work", "--expires", "never", "--json").records
    ] == [("work", None)]


def test_an_agents_add_stays_in_its_project_and_cannot_pin(run, home, monkeypatch):
    (home / "shop/.git").mkdir(parents=True)
    monkeypatch.chdir(home / "shop")

    (added,) = run("add", "Tests run with make", "--source", "agent", "--importance", 1, "--json").records

    assert (added["project"], added["importance"]) == (str(home / "shop"), 0.8)


def test_recent_gives_the_same_work_as_text_and_as_data(run, mem):
    fill(mem)

    (work,) = run("recent", "--project", "storefront", "--limit", 1, "--json").records

    assert work["session"]["title"] == "Release checklist"
    assert work["asked"] in run("recent", "--project", "storefront", "--limit", 1).out


def test_projects_are_listed_and_merged(run):
    run("add", "It is written in Go", "--project", "shop")
    run("add", "It ships on Tuesdays", "--project", "store")

    assert run("projects", "merge", "shop", "store").out == "Moved 1 memory and 0 sessions of shop into store.\n"
    assert [(project["name"], project["memories"]) for project in run("projects", "--json").records] == [("store", 2)]


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("openmem rec", ["recall", "recent", "recover"]),
        ("openmem list --project st", ["storefront"]),
        ("openmem projects merge st", ["storefront"]),
        ("openmem add --category pr", ["preference"]),
        ("openmem config set extract", ["extractor", "extract_headless"]),
    ],
)
def test_the_shell_completes_verbs_projects_categories_and_settings(run, monkeypatch, line, offered):
    run("add", "It is written in Go", "--project", "storefront")
    monkeypatch.setenv("_OPENMEM_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", line)
    monkeypatch.setenv("COMP_CWORD", str(line.count(" ")))

    assert run().out.split() == [f"plain,{word}" for word in offered]


def test_pending_lists_what_a_run_on_another_folder_could_not_read(run, home):
    written = transcripts.write("claude-code", home / "other", [("owner", "Remember that I play the oboe.")])
    written.path.with_name("00000000-0000-4000-8000-000000000000.jsonl").write_text('{"type": "unheard of"}\n')
    assert "00000000-0000" in run("compress", "--sessions-dir", written.path.parent).err

    assert "00000000-0000" in run("sessions", "pending").out
