import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from openmem import OpenMem
from openmem.job.report import Options
from openmem.job.runner import run_job
from openmem.job.state import Job
from openmem.models import DAY
from openmem.storage.backups import KEPT
from openmem.storage.paths import list_backups
from openmem.storage.recovery import rebuild
from tests.disk import files_holding, rows_of
from tests.transcripts import START, write


def damage(path, part):
    if part == "missing":
        return path.unlink()
    with closing(sqlite3.connect(path)) as db:
        pages = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [part]).fetchone() or [1]
    with open(path, "r+b") as file:
        file.seek((pages[0] - 1) * 4096)
        return file.write(b"\xff" * 4096)


@pytest.mark.parametrize("part", ["header", "missing", "memories", "turns", "memories_fts_data", "archives"])
def test_a_damaged_database_is_noticed_and_recovered(run, home, settings, part):
    chat = write("openclaw", home, ["I'm allergic to peanuts."])
    write("openclaw", home, ["I live in Porto.", "My editor is Kakoune."], START + DAY)
    original = chat.path.read_bytes()
    run("add", "Sails a dinghy")
    run("compress")
    run("delete", "--query", "Kakoune", "--yes")
    before = run("export").records
    damage(settings.db, part)
    if part == "missing":
        assert "openmem recover" in run("compress").err
    else:
        doctor = run("doctor")
        assert (doctor.status, "openmem recover" in doctor.out + doctor.err) == (1, True)

    assert run("recover").status == 0

    assert run("export").records == before
    run("sessions", "restore", chat.session)
    assert chat.path.read_bytes() == original
    run("compress", "--force")
    assert [memory["content"] for memory in run("export").records] == [memory["content"] for memory in before]
    assert [name for name in files_holding(settings.folder, "kakoun") if "damaged" not in name] == []
    with OpenMem() as mem:
        assert (mem._store.check(), len(mem.search("dinghy"))) == ([], 1)


def zero(path, *pages):
    with open(path, "r+b") as file:
        for page in pages:
            file.seek((page - 1) * 4096)
            file.write(bytes(4096))


def page_holding(path, text):
    return path.read_bytes().index(text.encode()) // 4096 + 1


@pytest.fixture
def filled(home, settings):
    """A database whose transcripts are gone, with tables of several pages, a long turn, and no backup."""
    for chat in range(3):
        notes = [f"Note {chat}-{number} is about the {'harbour ' * 20}wall." for number in range(20)]
        write("claude-code", home, [*notes, ("assistant", f"Long {chat}: " + "tide " * 900)], START + chat * DAY)
    with OpenMem() as mem:
        mem.index()
        for number in range(30):
            mem.add(f"Mooring {number} needs {'more rope ' * 10}soon", reconcile=False)
        mem.delete(30)
    shutil.rmtree(home / ".claude")
    return settings.db


def test_a_zeroed_page_costs_only_its_own_rows_and_they_are_counted(filled, home):
    sound, before = filled.read_bytes(), rows_of(filled)
    with closing(sqlite3.connect(filled)) as db:
        texts = db.execute("SELECT id, text FROM turns").fetchall()
    losses = Counter()
    for page in range(1, len(sound) // 4096 + 1):
        held = sound[(page - 1) * 4096 : page * 4096]
        filled.write_bytes(sound)
        zero(filled, page)
        (draft := home / "draft.db").unlink(missing_ok=True)

        rebuilt = rebuild(filled, draft)

        after = rows_of(draft)
        for table, text_at in (("memories", 2), ("turns", 7)):
            gone = [row for row in before[table] if row not in after[table]]
            assert all(row[text_at][:12].encode() in held or b"tide " * 20 in held for row in gone), page
            assert len(gone) == (rebuilt.lost.get(table) or 0), page
            assert rebuilt.holds_more or not gone
            losses[table] += len(gone)
        assert rebuilt.lost or after == before or b"claude-code" in held, page
    assert losses["memories"] == 29
    assert len(texts) <= losses["turns"] <= len(texts) + 3  # A long turn lies on two pages.


def test_recover_names_what_is_lost_and_says_to_keep_the_damaged_file(filled, run):
    zero(filled, page_holding(filled, "Note 1-7 is"))

    printed = run("recover").out

    with OpenMem() as mem:
        lost = 63 - mem._store.turns.count()
        assert (0 < lost < 20, mem._store.check(), mem.add("Plays the oboe").memory.id) == (True, [], 31)
    assert f"Lost: {lost} rows of turns." in printed
    assert "keep it" in printed


def test_without_its_first_page_and_a_backup_a_database_still_comes_back_whole(filled, run):
    before = rows_of(filled)
    zero(filled, 1)

    assert "No row is missing" in run("recover").out
    assert rows_of(filled) == before


def test_turns_whose_session_is_lost_stay_in_their_project(filled, home, run):
    damage(filled, "sessions")

    run("recover")

    with OpenMem() as mem:
        assert "Note 2-5" in mem.recall("Note 2-5 harbour", project=str(home / "app"))


def test_what_is_only_in_the_write_ahead_log_is_recovered(filled, home):
    with OpenMem() as mem:
        mem.add("Plays the oboe")
        for ending in ("", "-wal"):
            shutil.copy(f"{filled}{ending}", home / f"crashed.db{ending}")
    zero(home / "crashed.db", 1)

    assert rebuild(home / "crashed.db", home / "draft.db").memories == 30


def test_a_file_that_never_was_ours_is_left_alone(run, home):
    (home / "notes.txt").write_text("shopping list\n" * 900)

    assert "nothing of OpenMem's" in run("--db", home / "notes.txt", "recover").err
    assert [path.name for path in home.glob("notes.txt*") if path.suffix != ".lock"] == ["notes.txt"]


def test_a_sound_database_is_left_alone(run):
    run("add", "Sails a dinghy")
    assert "nothing to recover" in run("recover").err


def test_backups_rotate(mem):
    for days in range(KEPT + 2):
        run_job(Job(mem._store, mem.settings, Options(), now=START + days * DAY))
    assert len(list_backups(mem.settings.db)) == KEPT


def test_a_change_by_hand_is_backed_up_by_the_next_run(run, settings):
    run("compress")
    run("add", "Sails a dinghy")
    run("add", "Plays the oboe")
    run("delete", 2)
    run("compress")
    settings.db.unlink()

    run("recover")

    assert "dinghy" in run("list").out
