from contextlib import closing

from openmem.storage.backups import back_up, rebuild
from openmem.storage.paths import list_backups
from openmem.storage.store import Store


def test_a_backup_from_before_a_new_column_outlives_a_deletion_and_can_be_recovered_from(mem, home):
    kept, doomed = (mem.add(text).memory for text in ("The kiln fires on Sundays", "Our glaze supplier is Ottervik"))
    back_up(mem._store, "2026-01-01")
    mem._store.db.execute("ALTER TABLE memories ADD COLUMN later TEXT")

    mem.delete(doomed.id)

    (backup,) = list_backups(mem.settings.db)
    assert b"Ottervik" not in backup.read_bytes()
    with closing(Store.open(home / "new.db")) as new:
        new.db.execute("ALTER TABLE memories ADD COLUMN later TEXT")
        rebuild(new, home / "gone.db", backup)
        assert [memory.content for memory in new.memories.select("1")] == [kept.content]
