import sqlite3
from contextlib import closing

import pytest

from openmem.extraction.verbatim import Verbatim
from openmem.storage import connection
from tests.extraction.talk import Scripted

APP = "/work/app"
# The words, where they were said, and what else the release stored.
OLD = {
    "Keep answers brief.": (APP, {}),
    "Commit them for me.": (APP, {}),
    "Tabs may be nicer.": (APP, {"project": APP}),
    "Be brief about my client Initech.": (APP, {}),
    "Be brief, I take 20 mg of something.": (APP, {}),
    "My flat is in Oslo.": ("@openclaw", {}),
    "Told to 1.3 in Oslo.": (None, {"source": "auto_compress:1234abcd"}),
    "Pinned junk.": (APP, {"importance": 0.9}),
    "Edited junk.": (APP, {"edited_at": 5}),
    "Shared junk.": (APP, {"uid": "shared"}),
    "Typed junk.": (None, {"source": "manual"}),
}


class Picker(Scripted):
    def pick(self, sentence):
        return super().pick(sentence)._replace(reach="work" if "brief" in sentence else "project")


@pytest.fixture
def upgraded(mem, monkeypatch):
    """A database of format 5, opened by this release."""
    monkeypatch.setattr(
        "openmem.extraction.verbatim.verbatim", lambda: Verbatim("builtin", Picker(brief=1, Oslo=1, Tabs=0.4))
    )
    mem.settings.folder.mkdir(parents=True)
    with closing(sqlite3.connect(mem.settings.db)) as db, monkeypatch.context() as release:
        release.setattr(connection, "MIGRATIONS", connection.MIGRATIONS[:5])
        connection.migrate(db)
        db.execute("INSERT INTO shares VALUES ('team', 'shared')")
        for number, (words, (said_in, fields)) in enumerate(OLD.items(), 1):
            row = {"uid": words, "content": words, "category": "fact", "importance": 0.6, "tags": "[]", "terms": ""}
            row |= dict.fromkeys(("id", "created_at", "said_at", "updated_at"), number) | {
                "access_count": 0,
                "faded": 0,
            }
            row |= {"source": "extracted:heuristic"} | fields
            db.execute(f"INSERT INTO memories ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()])
            db.execute("INSERT INTO evidence VALUES (?1, ?2, 1, ?3, 'codex', ?1, NULL)", [number, words, row["source"]])
            if said_in:
                db.execute("INSERT INTO sessions (host, name, project) VALUES ('codex', ?, ?)", [number, said_in])
        db.commit()
    return mem


def state(mem):
    return [(memory.reach, memory.is_suggestion) for memory in sorted(mem.list(limit=99), key=lambda memory: memory.id)]


def test_global_memories_fail_closed_until_the_job_has_sorted_them(upgraded):
    assert state(upgraded) == [("project", False)] * 5 + [("life", False)] * 2 + [("work", False)] * 4


def test_the_job_demotes_junk_and_widens_work_and_spares_the_persons_choices(upgraded):
    upgraded.compress()

    assert dict(zip(OLD, state(upgraded), strict=True)) == dict.fromkeys(OLD, ("work", False)) | {
        "Commit them for me.": ("project", True),
        "Tabs may be nicer.": ("project", True),
        "Be brief about my client Initech.": ("project", False),
        "Be brief, I take 20 mg of something.": ("life", False),
        "My flat is in Oslo.": ("life", False),
        "Told to 1.3 in Oslo.": ("life", False),
    }
    assert {memory.content for memory in upgraded.list(limit=99)} == set(OLD)
