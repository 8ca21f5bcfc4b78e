import json

import pytest

from openmem import OpenMem, OpenMemError
from openmem.extraction.heuristic import Heuristic
from openmem.job.distilling import PATIENCE
from openmem.models import DAY
from tests.disk import files_holding
from tests.fake_ollama import FakeOllama
from tests.fake_secrets import SECRETS
from tests.transcripts import START, write

ALLERGY, TEA, HOME = "I'm allergic to peanuts.", "I prefer green tea over coffee.", "I live in Porto."


@pytest.fixture
def ollama(monkeypatch):
    with FakeOllama() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.host)
        yield server


def using(mem, extractor, **settings):
    mem.settings = mem.settings._replace(extractor=extractor, **settings)
    return mem


def sources(mem):
    return sorted(memory.source for memory in mem.list())


@pytest.mark.parametrize("fault", ["drop", "hang", 500, "Rate limit reached.", "<think>Let me see", ""])
def test_a_failing_model_leaves_the_session_pending_then_the_heuristic_takes_it(mem, home, ollama, monkeypatch, fault):
    if fault == "hang":
        monkeypatch.setattr("openmem.inference.ollama.LocalOllama.__init__.__defaults__", (None, 0.5))
    setattr(ollama, "fault" if fault in ("drop", "hang", 500) else "answer", fault)
    chat = write("openclaw", home, [ALLERGY])
    write("openclaw", home, ["Hello"], START + DAY)
    before = chat.path.read_bytes()

    for _ in range(PATIENCE):
        report = using(mem, "auto").compress(force=True)
        assert (len(report.failures), report.stretches_pending, sources(mem)) == (1, 1, [])
        assert chat.path.read_bytes() == before
    assert "doctor" in mem.context()

    mem.compress()
    assert sources(mem) == ["extracted:heuristic"]


def test_a_model_that_was_in_use_is_waited_for(mem, home, ollama):
    chat = write("codex", home, [ALLERGY])
    using(mem, "auto").compress()
    chat.append([TEA])
    models, ollama.models = ollama.models, []

    assert mem.compress().stretches_pending == 1

    ollama.models = models
    mem.compress()
    assert sources(mem) == ["extracted:ollama"] * 2


def test_a_backlog_goes_newest_first_within_the_budget_and_an_idle_run_calls_nothing(mem, home, ollama):
    for days, text in enumerate([ALLERGY, TEA, HOME]):
        write("codex", home, [text], START + days * DAY)

    report = using(mem, "auto", model_minutes=0).compress()

    assert (report.stretches_pending, "Porto" in mem.list()[0].content) == (2, True)
    assert mem.compress(force=True).added == 2
    ollama.requests.clear()
    mem.compress()
    assert ollama.requests == []


def test_heartbeats_cost_no_model_call(mem, home, ollama):
    write("openclaw", home, ["[OpenClaw heartbeat poll]", ("assistant", "HEARTBEAT_OK")] * 60)
    assert (using(mem, "ollama").compress(force=True).added, ollama.requests) == (0, [])


def test_the_model_works_with_no_lock_held_and_sees_no_secret(mem, home, ollama):
    def answer(message):
        with OpenMem() as other:
            other.add("Sails a dinghy")
        return {"keep": True, "memory": json.loads(message).get("note", "")}

    ollama.answer = answer
    for sentence, _ in SECRETS.values():
        write("codex", home, [("assistant", sentence), f"{ALLERGY} {sentence}"])

    assert using(mem, "ollama").compress().failures == []
    assert ollama.chats
    assert [kind for kind, (_, secret) in SECRETS.items() if json.dumps(secret)[1:-1] in json.dumps(ollama.chats)] == []
    assert files_holding(mem.settings.folder, "dinghy")


def test_redo_upgrades_in_place_and_leaves_the_persons_changes_alone(mem, home, ollama):
    write("codex", home, [ALLERGY, TEA, HOME, "My editor is Kakoune."])
    mem.compress()
    allergy, tea, town, editor = sorted(mem.list(), key=lambda memory: memory.id)
    mem.update(tea.id, "Only sencha, never coffee")
    mem.delete(town.id)
    with pytest.raises(OpenMemError, match="needs a model"):
        mem.compress(redo=True)

    using(mem, "auto").compress(redo=True)

    assert {memory.id: memory.source for memory in mem.list(history=True)} == {
        allergy.id: "extracted:ollama",
        tea.id: "extracted:heuristic",
        editor.id: "extracted:ollama",
    }
    assert mem.get(tea.id).memory.content == "Only sencha, never coffee"
    assert mem.compress(redo=True).stretches.total() == 0


def test_a_stretch_that_breaks_the_extractor_stays_pending_and_stops_nothing(mem, home, monkeypatch):
    real = Heuristic.extract
    monkeypatch.setattr(
        Heuristic, "extract", lambda self, stretch: real(self, stretch) if stretch.turns[0].text == TEA else {}[ALLERGY]
    )
    write("codex", home, [ALLERGY]).append([TEA], START + DAY)

    report = mem.compress()

    assert (report.added, report.stretches_pending, "KeyError" in report.failures[0]) == (1, 1, True)
    assert files_holding(mem.settings.log_file.parent, "peanuts") == []
