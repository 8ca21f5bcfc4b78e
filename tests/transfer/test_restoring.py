import json

import pytest

from openmem.models import Evidence


@pytest.fixture
def ann(machine):
    ann = machine()
    ann.delete(ann.new("A gap in the ids").id)
    earlier = ann.new("The staging database listens on port 5432", project="/srv/api", tags=["db"], importance=0)
    later = ann.new("The staging database listens on port 6543", project="/srv/api", source="agent", reconcile=False)
    ann._writer.supersede(earlier, later)
    edited = ann.new("我喜欢绿茶\u2028and\nlines", category="preference", project="@openclaw/butler")
    ann.update(edited.id, "我喜欢红茶")
    ann._store.memories.add_evidence(edited.id, Evidence("I like tea", 5, "extracted:heuristic", "codex", "s1", 7))
    retired = ann.new("Said on an abandoned branch")
    ann._store.memories.update(retired, superseded_by=retired.id, faded=True, space="team")
    ann.search("staging")
    return ann


@pytest.fixture
def export(ann, write):
    return write("export.json", "\n".join(ann.export()))


def test_an_export_comes_back_whole(ann, export, machine):
    bob = machine()
    assert len(bob.import_memories(export).added) == len(export.read_text().splitlines()) == 4
    assert list(bob.export()) == list(ann.export())
    again = bob.import_memories(export)
    assert (again.added, again.known, again.updated) == ([], 4, 0)
    assert list(bob.export()) == list(ann.export())


def test_a_used_database_keeps_its_own_and_history_follows_the_new_ids(ann, export, machine):
    bob = machine()
    own = [bob.new(text) for text in ("I like tea", "Backups run nightly", "The linter is ruff")]
    bob.import_memories(export)
    assert bob.matching()[:3] == own
    assert bob.find("5432").superseded_by == bob.find("6543").id
    assert bob.find("红茶") == ann.find("红茶")
    assert bob.find("abandoned").superseded_by == bob.find("abandoned").id


def test_a_memory_that_is_there_under_another_uid_is_not_doubled(export, machine):
    bob = machine()
    own = bob.new("The staging database listens on port 6543", project="/srv/api")
    bob.import_memories(export)
    assert bob.find("5432").superseded_by == bob.find("6543").id == own.id


def test_the_copy_changed_last_wins(ann, export, machine, write):
    bob = machine()
    bob.import_memories(export)
    ann.update(ann.find("红茶").id, "我喜欢白茶")
    assert bob.import_memories(write("later.json", "\n".join(ann.export()))).updated == 1
    assert bob.import_memories(export).updated == 0
    assert bob.get(bob.find("白茶").id).revisions[-1].content == "我喜欢红茶"


@pytest.mark.parametrize("layout", [lambda rows: "\n".join(map(json.dumps, rows)), lambda r: json.dumps(r, indent=2)])
def test_an_export_of_1_3_keeps_ids_and_dates_and_is_repeatable(machine, write, layout):
    rows = [
        {"id": 7, "content": "Uses tabs", "category": "style", "importance": 3, "created_at": 1_700_000_000},
        {"id": 9, "content": "Lives in Oslo", "category": "fact", "session_id": None, "created_at": 1_700_000_001},
    ]
    bob, path = machine(), write("old.json", layout(rows))
    tabs, oslo = bob.import_memories(path).added
    assert (tabs.id, tabs.category, tabs.tags, tabs.importance) == (7, "general", ("style",), 1)
    assert (oslo.id, oslo.said_at) == (9, 1_700_000_001)
    bob.delete(9)
    again = bob.import_memories(path)
    assert (again.added, again.known, again.forgotten) == ([], 1, 1)


def test_an_absurd_id_is_not_kept(machine, write):
    assert machine().import_memories(write("a.json", f'{{"id": {2**52}, "content": "Tea"}}')).added[0].id == 1
