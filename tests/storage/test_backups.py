from openmem.storage.backups import back_up, carry_into_backups, load_backup
from openmem.storage.paths import list_backups


def contents(backup, table="memories"):
    return [content for (content,) in load_backup(backup)[0].execute(f"SELECT content FROM {table}")]


def test_a_backup_from_before_a_new_column_outlives_a_deletion_and_can_be_recovered_from(mem):
    kept, doomed = (mem.add(text).memory for text in ("The kiln fires on Sundays", "Our glaze supplier is Ottervik"))
    back_up(mem._store, "2026-01-01")
    mem._store.db.execute("ALTER TABLE memories ADD COLUMN later TEXT")

    mem.delete(doomed.id)

    (backup,) = list_backups(mem.settings.db)
    assert b"Ottervik" not in backup.read_bytes()
    assert contents(backup) == [kept.content]


def test_a_new_table_is_backed_up_and_reached_by_forgetting_unless_it_holds_conversation(mem):
    doomed = mem.add("Our glaze supplier is Ottervik").memory
    mem._store.db.executescript(
        f"""CREATE TABLE remarks (about REFERENCES memories ON DELETE CASCADE, text);
        CREATE TABLE counters (name);
        CREATE TABLE summaries (turn REFERENCES turns, text);
        INSERT INTO remarks VALUES ({doomed.id}, 'Ask Halvard');
        INSERT INTO counters VALUES ('firings');
        INSERT INTO summaries VALUES (NULL, 'A long talk')"""
    )
    back_up(mem._store, "2026-01-01")
    (backup,) = list_backups(mem.settings.db)
    assert [word in backup.read_bytes() for word in (b"Halvard", b"firings", b"long talk")] == [True, True, False]

    mem.delete(doomed.id)

    assert [word in backup.read_bytes() for word in (b"Halvard", b"firings")] == [False, True]


def test_a_doubt_that_was_cleared_leaves_the_backups(mem):
    mem.add("The kiln fires on Sundays")
    mem._store.db.execute("UPDATE memories SET doubt = 'we sold it to Halvard'")
    back_up(mem._store, "2026-01-01")
    mem._store.db.execute("UPDATE memories SET doubt = NULL")

    carry_into_backups(mem._store, [])

    assert b"Halvard" not in list_backups(mem.settings.db)[0].read_bytes()


def test_a_damaged_backup_is_kept_and_named_and_the_one_before_it_is_recovered_from(mem, run):
    kept, doomed = (mem.add(text).memory for text in ("The kiln fires on Sundays", "Our glaze supplier is Ottervik"))
    for day in ("2026-01-01", "2026-01-02"):
        back_up(mem._store, day)
    sound, damaged = list_backups(mem.settings.db)
    damaged.write_bytes(bytes(100) + damaged.read_bytes()[100:])

    mem.delete(doomed.id)

    assert carry_into_backups(mem._store, [doomed.id]) == [damaged]
    assert (damaged.exists(), b"Ottervik" in sound.read_bytes()) == (True, False)
    mem.close()
    mem.settings.db.unlink()
    assert str(sound) in run("recover").out
    assert [memory.content for memory in mem.list()] == [kept.content]
