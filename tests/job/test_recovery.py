import sqlite3
from contextlib import closing

import pytest

from openmem import OpenMem
from openmem.job.report import Options
from openmem.job.runner import run_job
from openmem.job.state import Job
from openmem.models import DAY
from openmem.storage.backups import KEPT
from openmem.storage.paths import list_backups
from tests.disk import files_holding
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
