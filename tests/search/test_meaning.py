import subprocess
import sys

import pytest

from openmem.errors import ModelFailed
from openmem.scope import Filter, Scope
from openmem.search import meaning
from openmem.search.finder import Finder
from openmem.search.recall import recall
from openmem.storage.store import Store
from tests.fake_ollama import model

ALL = Filter()


def fill(finder, seconds=None):
    return finder.fill(seconds, lambda *_: None)


def test_a_memory_is_found_by_meaning_and_nothing_else_is(semantic, keep):
    car = keep("User owns a red hatchback")
    for memory in (car, keep("Invoices go out monthly")):
        semantic.embed(memory)
    assert semantic.search("which vehicle", ALL, 5) == [car]
    assert semantic.search("lunar geology", ALL, 5) == []
    assert semantic.search("which vehicle", Filter(Scope(("other",), with_global=False)), 5) == []


def test_a_model_that_finds_everything_alike_is_calibrated(semantic, ollama, keep):
    plain = ollama.vector
    ollama.vector = lambda text: [0.6 * value for value in plain(text)] + [0.8]
    car = keep("User owns a red hatchback")
    keep("Invoices go out monthly")
    fill(semantic)
    assert semantic.search("which vehicle", ALL, 5) == [car]


def test_neighbours_see_this_transaction_and_forget_a_rolled_back_one(semantic, store, keep):
    with pytest.raises(InterruptedError), store.transaction():
        semantic.embed(dog := keep("Rex is a beagle"))
        [(near, cosine)] = semantic.neighbours("one pet", ALL)
        assert near == dog and cosine > 0.6
        raise InterruptedError
    keep("Invoices go out monthly")
    assert semantic.neighbours("one pet", ALL) == []


def test_what_another_process_writes_is_found_at_once(semantic, settings, keep):
    assert fill(semantic) == 0
    assert semantic.search("a drink", ALL, 5) == []
    other = Finder(Store.open(settings.db), semantic.settings)
    other.embed(tea := keep("oolong at four"))
    other.store.close()
    assert semantic.search("a drink", ALL, 5) == [tea]


def test_deleting_or_rewording_leaves_no_vector_or_sketch(semantic, store, keep, talk):
    deleted, reworded = keep("Rex is a beagle"), keep("a red hatchback")
    (turn,) = talk("oolong at four")
    keep("a later block", id=300)
    fill(semantic)
    assert store.db.execute("SELECT count(signs) FROM memories_sketches").fetchone() == (1,)
    store.memories.delete(deleted.id)
    store.memories.update(reworded, content="a red door")
    store.turns.rewrite(turn.id, "")
    assert store.db.execute("SELECT id FROM memories_vectors UNION ALL SELECT id FROM turns_vectors").fetchall() == [
        (300,)
    ]
    assert store.db.execute("SELECT count(signs) FROM memories_sketches").fetchone() == (0,)
    assert fill(semantic) == 1
    assert [recall(semantic, query, ALL, 500) for query in ("pet", "vehicle", "drink")] == ["", "", ""]


def test_text_forgotten_while_it_is_embedded_gets_no_vector(semantic, store, ollama, talk):
    fill(semantic)
    (turn,) = talk("oolong at four")
    plain = ollama.vector
    ollama.vector = lambda text: store.turns.rewrite(turn.id, "") or plain(text)
    fill(semantic)
    assert store.db.execute("SELECT count(*) FROM turns_vectors").fetchone() == (0,)


def test_filling_resumes_and_reports_progress(semantic, keep, talk, monkeypatch):
    monkeypatch.setattr(meaning, "BATCH", 2)
    keep("a note")
    talk("Rex is a beagle", "two", "three", "ran make")
    reports = []

    def interrupt(*report):
        reports.append(report)
        if len(reports) == 2:
            raise InterruptedError

    assert fill(semantic, seconds=0) == 0
    with pytest.raises(InterruptedError):
        semantic.fill(None, interrupt)
    assert reports == [("Embedding memories", 1, 1), ("Embedding turns", 2, 3)]
    assert [fill(semantic), fill(semantic)] == [1, 0]
    assert "Rex is a beagle" in recall(semantic, "pet", ALL, 500)


def test_the_nearest_is_found_among_many_blocks(semantic, store, keep):
    for block in range(40):
        keep(f"filler {block}", id=block * 256 + 1)
    dog = keep("Rex is a beagle", id=35 * 256 + 9)
    fill(semantic)
    assert semantic.meaning.nearest(semantic.index, "pet", ALL, 1) == [dog.id]


def test_a_change_of_model_rebuilds_the_vectors_once_the_new_one_works(semantic, store, ollama, keep):
    dog = keep("Rex is a beagle")
    fill(semantic)
    changed = Finder(store, semantic.settings._replace(embedder="ollama:wide"))
    with pytest.raises(ModelFailed):
        fill(changed)
    assert semantic.search("pet", ALL, 5) == [dog]
    ollama.models.append(model("wide:latest", 0.1, "embedding"))
    plain = ollama.vector
    ollama.vector = lambda text: [0.0, *plain(text)]
    assert changed.search("pet", ALL, 5) == []
    assert fill(changed) == 1
    assert changed.search("pet", ALL, 5) == [dog]


def test_an_outage_fails_no_write_or_search_and_is_made_good_later(semantic, store, ollama, keep):
    fill(semantic)
    ollama.fault, ollama.requests = 500, []
    semantic.embed(dog := keep("Rex is a beagle"))
    assert semantic.search("beagle", ALL, 5) == [dog]
    assert [path for path, *_ in ollama.requests].count("/api/embed") == 1
    ollama.fault = None
    later = Finder(store, semantic.settings)
    assert fill(later) == 1
    assert later.search("pet", ALL, 5) == [dog]


def test_filling_with_nothing_to_do_loads_no_library(semantic, keep):
    keep("a note")
    fill(semantic)
    code = """import sys, openmem
print(openmem.OpenMem()._finder.fill(None, print), {"numpy", "ollama", "httpx"} & {*sys.modules})"""
    command = ["env", "OPENMEM_EMBEDDER=ollama:all-minilm", sys.executable, "-c", code]
    assert subprocess.check_output(command, text=True) == "0 set()\n"


def test_a_running_server_finds_a_memory_whose_vector_has_changed(semantic, store, keep):
    first, *_ = [keep(f"Filler {number}") for number in range(300)]
    semantic.fill(None, lambda *_: None)
    assert semantic.search("vehicle", Filter(), 5) == []
    semantic.embed(edited := store.memories.update(first, content="an old hatchback"))
    assert semantic.search("vehicle", Filter(), 5) == [edited]
