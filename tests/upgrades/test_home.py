"""Everything that the first release stored opens whole."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from openmem import OpenMem
from openmem.scope import CHATS, Agent
from openmem.settings import load_settings
from openmem.storage.paths import list_backups
from openmem.storage.recovery import rebuild
from tests.disk import files_holding, rows_of
from tests.upgrades.release import HOME, unpack

KEPT = ("id", "uid", "content", "category", "importance", "tags", "said_at", "superseded_by", "evidence", "revisions")


@pytest.fixture(autouse=True)
def exported(home):
    unpack(home)
    return [json.loads(line) for line in (home / "export.json").read_text().splitlines()]


def kept(records):
    return [{name: record[name] for name in KEPT} for record in records]


def told(folder):
    with OpenMem() as mem:
        return mem.context(str(folder))


def test_the_database_and_the_config_open_whole(run, home, exported):
    assert kept(run("export").records) == kept(exported)
    assert load_settings().bootstrap_limit == 9
    assert load_settings().excludes(str(home / "clients/acme"))
    assert "All glazes pass" in run("recall", "glazes").out
    assert [word in told(home / "pottery") for word in ("short sentences", "6000", "hazelnuts")] == [True, True, False]
    with OpenMem() as mem:
        assert mem._store.check() == []
        assert mem.seen_by(Agent(CHATS)).search("hazelnuts")


def test_the_next_run_loses_and_doubles_nothing(run, exported):
    assert run("compress", "--force").status == 0
    assert [(m["uid"], m["superseded_by"]) for m in run("export").records] == [
        (m["uid"], m["superseded_by"]) for m in exported
    ]


def test_a_stub_is_restored_from_its_archive(run, home):
    (stub,) = [path for path in home.glob(".openclaw/agents/main/sessions/*") if b'"stub"' in path.read_bytes()]
    run("sessions", "restore", stub.stem)
    assert stub.read_text() == (home / "archived.txt").read_text().replace(str(home), HOME)


def test_a_backup_is_made_before_migrating_and_forgetting_reaches_it(run):
    run("list")
    settings = load_settings()
    (before,) = [path for path in list_backups(settings.db) if path.name.endswith("version-5")]
    with closing(sqlite3.connect(before)) as db:
        assert db.execute("SELECT count(*) FROM memories").fetchone() == (8,)
    assert len(files_holding(before.parent, "Rohde")) == 2

    run("delete", "--query", "Rohde", "--yes")

    assert (len(list_backups(settings.db)), files_holding(settings.folder, "Rohde")) == (2, [])


@pytest.mark.parametrize("loss", ["the file", "its first page", "the file after migrating"])
def test_what_is_recovered_goes_through_the_same_migrations(run, home, exported, loss):
    db = load_settings().db
    if loss == "its first page":
        db.write_bytes(bytes(4096) + db.read_bytes()[4096:])
    else:
        run("list") if "after" in loss else None
        db.unlink()

    assert run("recover").status == 0

    assert kept(run("export").records) == kept(exported)
    assert [word in told(home / "pottery") for word in ("6000", "hazelnuts")] == [True, False]
    assert "heron" not in run("sync").out + run("export").out


def test_a_lost_page_of_a_migrated_schema_costs_no_row(run, home):
    run("list")
    db = load_settings().db
    sound, before = db.read_bytes(), rows_of(db)
    rebuilt_by_a_sync = {"space_files": [], "space_syncs": []}
    for start in (start for start in range(0, len(sound), 4096) if b"CREATE " in sound[start : start + 4096]):
        db.write_bytes(sound[:start] + bytes(4096) + sound[start + 4096 :])
        rebuild(db, home / f"{start}.db")
        assert rows_of(home / f"{start}.db") | rebuilt_by_a_sync == before | rebuilt_by_a_sync


@pytest.mark.parametrize("name", ["export.json", "export.md"])
def test_an_export_is_imported_and_private_life_stays_out_of_code(home, exported, name):
    with OpenMem(home / "new/openmem.db") as mem:
        mem.import_memories(home / name)
        assert {m.content for m in mem.list(limit=99)} == {m["content"] for m in exported if not m["superseded_by"]}
        assert [word in mem.context(str(home / "pottery")) for word in ("6000", "hazelnuts")] == [True, False]


def test_the_spaces_go_on_and_a_new_machine_joins_them(run, home, exported, machine):
    assert run("sync").status == 0
    assert kept(run("export").records) == kept(exported)
    assert "sent" not in run("sync").out
    other, teammate = machine(), machine()
    other.spaces.add("mine", str(home / "mirror.git"), mirror=True)
    teammate.spaces.add("team", str(home / "team.git"))
    other.sync(), teammate.sync()
    assert other.live() == sorted(m["content"] for m in exported if not m["superseded_by"])
    assert other.find("hazelnuts").reach == "life"
    assert teammate.live() == ["The shop's database listens on port 6000"]


@pytest.mark.parametrize(
    ("file", "event"),
    [
        (".claude/settings.json", "SessionStart"),
        (".codex/hooks.json", "SessionStart"),
        (".gemini/settings.json", "BeforeAgent"),
    ],
)
def test_an_installed_hook_answers_before_setup_has_run_again(home, file, event):
    command = json.loads((home / file).read_text())["hooks"][event][0]["hooks"][0]["command"]
    given = {"hook_event_name": event, "cwd": str(home / "pottery"), "session_id": "s", "prompt": "Good morning"}
    done = subprocess.run(command, shell=True, input=json.dumps(given), capture_output=True, text=True, check=True)
    assert ("port 6000" in done.stdout, "hazelnuts" in done.stdout) == (True, False)


def test_the_installed_hourly_job_runs(home):
    subprocess.run(["/bin/sh", home / ".config/openmem/hourly.sh"], check=True, env={})
    with closing(sqlite3.connect(load_settings().db)) as db:
        assert db.execute("SELECT problem FROM runs").fetchall() == [(None,)] * 3
