import pytest

from openmem.scope import Agent
from openmem.search.prompt import recall_for_prompt
from openmem.storage.store import Store

QUESTION = "which region hosts the billing bucket?"


@pytest.fixture
def given(settings, keep):
    for note in ("Meetings continue after lunch.", "The billing team sits upstairs.", "User cycles to work."):
        keep(note)

    def given(prompt, already=(), **changes):
        store = Store.open_read_only(settings.db)
        found = recall_for_prompt(store, settings._replace(**changes), Agent("shop").scope(), prompt, set(already))
        store.close()
        return found

    return given


def test_a_memory_that_bears_on_the_prompt_is_given_once(given, keep):
    memory = keep("The billing bucket is in region north, see @infra.md.")
    text, ids = given(QUESTION)
    assert ids == [memory.id] and "\\@infra.md" in text
    assert given(QUESTION, already=ids) == given(QUESTION, prompt_recall=False) == ("", [])


@pytest.mark.parametrize("prompt", ["", "continue", "ok thanks", "rewrite the lexer so that the team can extend it"])
def test_most_prompts_get_nothing(given, prompt):
    assert given(prompt) == ("", [])


@pytest.mark.parametrize("fields", [{"importance": 0.2}, {"faded": True}, {"space": "x"}, {"project": "other"}])
def test_what_must_not_be_injected_is_not(given, keep, fields):
    keep("The billing bucket is in region north.", **fields)
    assert given(QUESTION) == ("", [])


def test_at_most_a_few_are_given(given, keep):
    for number in range(9):
        keep(f"Billing bucket {number} is in region north.")
    assert len(given(QUESTION).memory_ids) == 3


def test_a_long_prompt_is_cut_and_its_end_is_read(given, keep):
    memory = keep("The billing bucket is in region north.")
    log = " ".join(f"frame{number} failed" for number in range(50_000))
    assert given(f"{log}\n{QUESTION}").memory_ids == [memory.id]


def test_a_prompt_never_waits_for_ollama(given, semantic, ollama):
    semantic.fill(None, lambda *_: None)
    ollama.requests.clear()
    assert given("where does the billing team sit?", embedder="ollama:all-minilm").text
    assert ollama.requests == []


@pytest.mark.parametrize("prompt", ["why did we pick dramatiq?", "what made us settle on dramatiq in the end"])
def test_a_question_gets_the_memory_whichever_verb_it_uses(given, keep, prompt):
    memory = keep("Jobs run on dramatiq, since it needs no second broker.")
    keep("The dramatiq workers restart nightly.", project="other")
    assert given(prompt).memory_ids == [memory.id]


def test_an_expired_memory_is_not_given(given, keep):
    keep("The billing bucket is in region north.", expires_at=1)
    assert given(QUESTION) == ("", [])
