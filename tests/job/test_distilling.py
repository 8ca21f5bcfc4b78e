import json

import pytest

from openmem import OpenMem, OpenMemError
from openmem.extraction.heuristic import Cues
from openmem.extraction.verbatim import Verbatim
from openmem.install.models import check_extractor
from openmem.job.distilling import PATIENCE
from openmem.models import DAY
from tests.disk import files_holding
from tests.extraction.talk import FakeProgram, item
from tests.fake_ollama import FakeOllama
from tests.fake_secrets import SECRETS
from tests.transcripts import START, write

ALLERGY, TEA, HOME = "I'm allergic to peanuts.", "I prefer green tea over coffee.", "I live in Porto."


@pytest.fixture
def ollama(monkeypatch):
    with FakeOllama() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.host)
        yield server


@pytest.fixture(autouse=True)
def _cues_for_a_picker(monkeypatch):
    for module in ("keeping", "distilling"):
        monkeypatch.setattr(f"openmem.job.{module}.verbatim", lambda _: Verbatim("heuristic", Cues()))


@pytest.fixture
def claude(mem, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    using(mem, "agent")
    return FakeProgram(tmp_path, "claude")


def using(mem, extractor, **settings):
    mem.settings = mem.settings._replace(extractor=extractor, **settings)
    return mem


def sources(mem):
    return sorted(memory.source for memory in mem.list())


@pytest.mark.parametrize("fault", ["drop", "hang", 500, "Rate limit reached.", "<think>Let me see", ""])
def test_a_failing_model_leaves_the_session_pending_while_the_owners_words_stand(mem, home, ollama, monkeypatch, fault):
    if fault == "hang":
        monkeypatch.setattr("openmem.inference.ollama.LocalOllama.__init__.__defaults__", (None, 0.5))
    setattr(ollama, "fault" if fault in ("drop", "hang", 500) else "answer", fault)
    chat = write("openclaw", home, [ALLERGY])
    write("openclaw", home, ["Hello"], START + DAY)
    before = chat.path.read_bytes()

    for _ in range(PATIENCE):
        report = using(mem, "auto").compress(force=True)
        assert (len(report.failures), report.stretches_pending, sources(mem)) == (1, 2, ["extracted:heuristic"])
        assert chat.path.read_bytes() == before
    assert "doctor" in mem.context()

    assert mem.compress().stretches_pending == 0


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

    assert report.stretches_pending == 2
    assert [memory.content for memory in mem.list() if memory.source == "extracted:ollama"] == [HOME]
    assert mem.compress(force=True).stretches_pending == 0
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
        return {"memory": json.loads(message).get("note", "")}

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


def test_a_session_that_breaks_the_picker_stays_pending_and_stops_nothing(mem, home, monkeypatch):
    real = Verbatim.extract
    monkeypatch.setattr(
        Verbatim, "extract", lambda self, stretch: real(self, stretch) if stretch.turns[0].text == TEA else {}[ALLERGY]
    )
    write("codex", home, [ALLERGY])
    write("codex", home, [TEA], START + DAY)

    report = mem.compress()

    assert (report.added, report.stretches_pending, "KeyError" in report.failures[0]) == (1, 1, True)
    assert files_holding(mem.settings.log_file.parent, "peanuts") == []


def test_a_reader_rewords_demotes_and_adds_and_spares_what_was_asked_for(mem, home, claude):
    said = [
        "we use pnpm btw",
        "My guess is a typo.",
        "Remember that I row",
        "tabs pls",
        ("assistant", "It needs libvips."),
    ]
    write("claude-code", home, said)
    lesson = item(5, "It needs libvips", "The build needs libvips.", kind="lesson")
    claude.finds(item(1, "we use pnpm", "The project uses pnpm."), item(4, "tabs pls", "Use tabs.", sure=False), lesson)

    assert mem.compress().stretches == {"agent": 1}

    assert {(m.id, m.content, m.importance, m.source) for m in mem.list(history=True)} == {
        (1, "The project uses pnpm.", 0.6, "extracted:agent"),
        (2, "My guess is a typo.", 0.1, "extracted:heuristic"),
        (3, "I row", 0.85, "extracted:heuristic"),
        (4, "Use tabs.", 0.2, "extracted:agent"),
        (5, "The build needs libvips.", 0.5, "agent:lesson"),
    }
    assert [each.quote for each in mem.get(1).evidence] == ["we use pnpm btw"]


def test_a_reader_is_shown_what_its_agent_may_see_and_may_name_what_is_replaced(mem, home, claude):
    write("claude-code", home, ["We use black for formatting."])
    write("claude-code", home, ["We use prettier for formatting."], folder=home / "other")
    write("openclaw", home, ["I prefer large print formatting."])
    using(mem, "heuristic").compress()
    [black] = mem.search("black")
    write("claude-code", home, ["formatting is a job for ruff"], START + DAY)
    claude.finds(item(1, "formatting is a job for ruff", "Formatting is done by ruff, not black.", replaces=black.id))

    using(mem, "agent").compress()

    assert json.loads(claude.calls[0][1])["stored"] == [{"id": black.id, "memory": black.content}]
    assert mem.get(black.id).memory.superseded_by == mem.search("ruff")[0].id


def test_a_session_goes_only_to_its_own_host_redacted_on_standard_input(mem, home, claude):
    sentence, secret = next(iter(SECRETS.values()))
    write("claude-code", home, [f"see @notes.md {sentence}"])
    write("openclaw", home, [ALLERGY])

    assert mem.compress().stretches == {"agent": 1, "heuristic": 1}

    [[arguments, given]] = claude.calls
    assert "see @notes.md" in json.loads(given)["conversation"][0]["user"]
    assert [word for word in ("@", secret, "peanuts") if word in given] == []
    assert "notes.md" not in str(arguments)


@pytest.mark.parametrize(
    ("complaint", "named"), [("Not logged in · Please run /login", "not logged in"), ("You've hit your limit", "quota")]
)
def test_a_missing_login_or_a_spent_quota_leaves_stretches_pending_and_doctor_names_it(
    mem, home, claude, complaint, named
):
    write("claude-code", home, [ALLERGY])
    write("claude-code", home, [TEA], START + DAY)
    claude.prints(complaint, 1)

    assert [mem.compress().stretches_pending for _ in range(PATIENCE + 2)] == [2] * (PATIENCE + 2)
    assert len(claude.calls) == PATIENCE + 2
    assert named in check_extractor(mem.settings, mem._store).text

    claude.finds()
    assert mem.compress().stretches_pending == 0
    assert check_extractor(mem.settings, mem._store).state == "ok"


def test_the_daily_budget_holds_even_when_forced_and_a_dry_run_spends_none(mem, home, claude):
    for days, text in enumerate([ALLERGY, TEA, HOME]):
        write("claude-code", home, [text], START + days * DAY)
    using(mem, "agent", agent_calls_a_day=2).compress(dry_run=True)
    assert claude.calls == []

    reports = [mem.compress(force=True) for _ in range(2)]

    assert (len(claude.calls), reports[-1].stretches_pending) == (2, 1)
    assert "agent_calls_a_day" in reports[-1].skipped


def test_a_stretch_that_is_excluded_meanwhile_is_closed_unread(mem, home, claude):
    write("claude-code", home, [ALLERGY])
    using(mem, "agent", agent_calls_a_day=0).compress()

    report = using(mem, "agent", agent_calls_a_day=9, exclude=(home / "app",)).compress()

    assert (report.stretches_pending, claude.calls) == (0, [])
