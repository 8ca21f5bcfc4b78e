import json

import pytest

from openmem.errors import ModelFailed
from openmem.extraction.choose import choose_model
from openmem.extraction.reading import Reader
from openmem.extraction.rewriting import Rewriter
from openmem.install.models import check_extractor
from tests.extraction.talk import FakeProgram, item, stretch
from tests.fake_ollama import FakeOllama, model

SAID = stretch("i live in tartu")


@pytest.fixture
def ollama(monkeypatch):
    with FakeOllama() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.host)
        yield server


@pytest.fixture
def auto(settings):
    return settings._replace(extractor="auto")


@pytest.fixture
def openclaw(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    return FakeProgram(tmp_path, "openclaw")


def able(question):
    found = [item(3, "we don't add dependencies without asking"), item(5, "invoices live in Ledgerly")]
    return {"memories": found if "Ledgerly" in question else []}


def eager(question):
    asked = json.loads(question)
    return {"memory": asked["note"]} if "note" in asked else {"memories": [item(1, asked["conversation"][0]["user"])]}


@pytest.mark.parametrize(("answer", "role"), [(able, Reader), (eager, Rewriter)])
def test_only_a_model_that_passes_the_checks_may_judge(ollama, auto, answer, role):
    ollama.answer = answer
    ollama.models.insert(0, model("other:3b"))
    chosen = choose_model(auto)
    assert (type(chosen), chosen.model) == (role, "qwen3:4b-instruct")


def test_a_model_that_only_thinks_gives_way_to_the_next_or_is_a_fault(ollama, auto):
    ollama.thinkers = {"qwen3:4b-instruct:local"}
    assert check_extractor(auto).state == "fault"
    ollama.models.append(model("other:3b"))
    assert choose_model(auto).model == "other:3b"


@pytest.mark.parametrize(
    "unfit",
    [
        model("huge:70b", 40),
        model("tiny:135m", 0.2),
        model("embed:4b", 2, "embedding"),
        model("far:4b", remote_host="x"),
    ],
)
def test_without_a_modest_local_chat_model_auto_has_none_and_ollama_fails(ollama, auto, unfit):
    ollama.models = [unfit]
    assert choose_model(auto) is None
    with pytest.raises(ModelFailed, match="ollama pull"):
        choose_model(auto._replace(extractor="ollama"))


def test_a_named_model_is_used_whatever_its_size(ollama, settings):
    ollama.models.append(model("huge:latest", 40))
    choose_model(settings._replace(extractor="ollama", model="huge"))
    assert ollama.chats[0]["model"] == "huge:latest:local"


@pytest.mark.parametrize(("name", "complaint"), [("absent", "no local model"), ("all-minilm", "cannot chat")])
def test_a_named_model_that_cannot_serve_is_reported(ollama, settings, name, complaint):
    with pytest.raises(ModelFailed, match=complaint):
        choose_model(settings._replace(extractor="ollama", model=name))


def test_builtin_asks_no_server_and_auto_never_picks_a_host(ollama, openclaw, auto):
    assert choose_model(auto._replace(extractor="builtin")) is None
    assert not ollama.requests
    ollama.models = []
    assert choose_model(auto, "openclaw") is None


def test_openclaw_reads_through_its_own_model(openclaw, settings):
    answer = json.dumps({"memories": [item(1, "i live in tartu", "User lives in Tartu.")]})
    openclaw.prints(json.dumps({"ok": True, "outputs": [{"text": f"```json\n{answer}\n```"}]}))
    [draft] = choose_model(settings._replace(extractor="openclaw", model="acme/small")).read(SAID)
    [[(*flags, prompt), _]] = openclaw.calls
    assert draft.content == "User lives in Tartu."
    assert flags == ["infer", "model", "run", "--json", "--model", "acme/small", "--prompt"]
    assert "i live in tartu" in prompt


@pytest.mark.parametrize(
    ("output", "status"), [("tartu", 1), ("tartu", 0), ('{"ok": false}', 0), ('{"outputs": [{"text": "tartu"}]}', 0)]
)
def test_a_failure_of_openclaw_quotes_no_conversation(openclaw, settings, output, status):
    openclaw.prints(output, status)
    with pytest.raises(ModelFailed) as failure:
        choose_model(settings._replace(extractor="openclaw")).read(SAID)
    assert "tartu" not in str(failure.value)
