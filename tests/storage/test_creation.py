import json
import sqlite3
import stat
from contextlib import closing

import pytest

from openmem import OpenMem, OpenMemError
from openmem.storage import connection
from openmem.storage.paths import predecessor_path
from openmem.storage.store import Store
from tests.disk import files_holding, snapshot

TOKEN = "ghp_" + "a1B2" * 9


def write_old_database(path, with_sessions=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE memories (id INTEGER PRIMARY KEY AUTOINCREMENT, content, category, source, importance,
                session_id, created_at, updated_at, access_count);
            CREATE VIRTUAL TABLE memories_fts USING fts5 (content, content = memories, content_rowid = id);"""
        )
        rows = [
            (3, "Sails a dinghy called Quokka", "fact", "manual", 0.8, None, 1000, 2000, 4),
            (7, f"The deploy token is {TOKEN}", "Plans", "agent", 7, "abc", 3000, 3000, 0),
        ]
        db.executemany("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        db.execute("INSERT INTO memories_fts (memories_fts) VALUES ('rebuild')")
        if with_sessions:
            db.execute("CREATE TABLE compressed_sessions (session_id, session_file, compressed_at, memory_count)")
            db.execute("INSERT INTO compressed_sessions VALUES ('abc', 'abc.jsonl', 3000, 1)")


def test_a_new_database_adopts_the_old_one_and_leaves_it_alone(mem, home):
    write_old_database(predecessor_path())
    before = snapshot(home / ".openclaw")

    dinghy = mem.get(3).memory

    assert (dinghy.content, dinghy.created_at, dinghy.updated_at) == ("Sails a dinghy called Quokka", 1000, 2000)
    token = mem.get(7).memory
    assert (token.category, token.tags, token.importance, token.by_agent) == ("general", ("plans",), 1, True)
    assert [memory.id for memory in mem.search("dinghies")] == [3]
    assert [(done.session.name, done.memory_count) for done in mem.sessions.history()] == [("abc", 1)]
    assert len(json.loads((mem.settings.folder / "openmem-cache.json").read_text())["memories"]) == 2
    assert files_holding(mem.settings.folder, TOKEN) == []
    assert snapshot(home / ".openclaw") == before
    assert mem.delete(3).still_in == [str(predecessor_path())]


def test_what_a_model_chose_to_keep_is_adopted_for_the_assistants_alone(mem):
    write_old_database(predecessor_path())
    with closing(sqlite3.connect(predecessor_path())) as db, db:
        db.execute("UPDATE memories SET source = 'auto_compress', importance = 0.6 WHERE id = 7")

    assert [memory.reach for memory in mem.matching()] == ["work", "life"]


def test_an_old_database_that_is_named_is_backed_up_and_converted(home):
    write_old_database(home / "old/openmem.db", with_sessions=False)

    with OpenMem(home / "old/openmem.db") as mem:
        assert mem.add("Plays the oboe").memory.id == 8
        assert files_holding(home / "old", TOKEN) == ["openmem.db.1.3-backup"]
        mem.delete(3)

    assert files_holding(home / "old", "quokka") == []


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("CREATE TABLE memories (id, text)", "another program's"),
        (f"PRAGMA application_id = {connection.APPLICATION_ID}; PRAGMA user_version = 999", "newer OpenMem"),
        (None, "not a database"),
    ],
)
def test_a_file_that_is_not_ours_to_open_is_refused_unchanged(run, home, script, complaint):
    path = home / "other.db"
    if script:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)
    else:
        path.write_text("shopping list\n" * 50)
    before = snapshot(home)

    for verb in (["add", "Plays the oboe"], ["compress"], ["compress", "--dry-run"]):
        printed = run("--db", path, *verb)
        assert (printed.status, printed.err.count("\n"), complaint in printed.err) == (1, 1, True)

    assert snapshot(home) == before


def test_a_later_migration_keeps_the_rows(mem, monkeypatch):
    last = connection.MIGRATIONS[-1]
    monkeypatch.setattr(connection, "MIGRATIONS", connection.MIGRATIONS[:-1])
    store = Store.open(mem.settings.db)
    store.db.execute(
        """INSERT INTO memories (uid, content, category, importance, tags, source, created_at, said_at, updated_at,
        access_count, faded, terms) VALUES ('u', 'Plays the oboe', 'fact', 0.5, '[]', 'manual', 1, 1, 1, 0, 0, '')"""
    )
    store.close()
    monkeypatch.setattr(connection, "MIGRATIONS", (*connection.MIGRATIONS, last))

    assert Store.open_read_only(mem.settings.db) is None
    assert [memory.content for memory in mem.search("oboe")] == ["Plays the oboe"]
    assert connection.version_of(mem._store.db) == len(connection.MIGRATIONS)


def test_too_old_a_sqlite_is_named(run, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "SQLite 3.35 or newer" in run("init").err


def test_a_folder_is_no_database(home):
    with pytest.raises(OpenMemError, match="cannot be opened"):
        Store.open(home)


def test_odd_characters_in_the_path_are_just_characters(home):
    with OpenMem(home / "100% sure?/a #1.db") as mem:
        mem.add("Plays the oboe")
    assert stat.S_IMODE((home / "100% sure?/a #1.db").stat().st_mode) == 0o600
