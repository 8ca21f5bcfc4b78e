import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from openmem.errors import OpenMemError
from openmem.models import DAY, MAX_QUERY_CHARS
from openmem.scope import Filter, Scope
from openmem.search.recall import recall

ALL = Filter()
NOTES = [
    "The renderer is C++ throughout.",
    "Plugins are F# scripts.",
    "The bootloader is plain C.",
    "Don't rebase the trunk.",
    "The entry point is src/app.py.",
    "The app reads py files from src.",
    "DO NOT USE FIND / on the shared disk.",
    "The worker runs on Node.js and calls gpt-4.",
    "周末我常去图书馆看书。",
    "毎朝コーヒーを飲みます。",
    "Lunch is at Café Müller.",
    "Call fetchUserProfile once a page.",
    "Retries are set by max_retry_count.",
    "Deployments wait for Terraform.",
    "User bought a kayak.",
    "The IT desk closes at noon.",
]


def found(finder, query, where=ALL, limit=10):
    return [memory.content for memory in finder.search(query, where, limit)]


@pytest.mark.parametrize(
    ("query", "start"),
    [
        ("C++", "The renderer"),
        ("f#", "Plugins"),
        ("don't", "Don't"),
        ("src/app.py", "The entry"),
        ("DO NOT USE FIND /", "DO NOT"),
        ("NOT", "DO NOT"),
        ("node.js", "The worker"),
        ("gpt-4", "The worker"),
        ("周末", "周末"),
        ("图书馆", "周末"),
        ("书", "周末"),
        ("周末去哪里看书", "周末"),
        ("コーヒー", "毎朝"),
        ("cafe muller", "Lunch"),
        ("user profile", "Call"),
        ("fetch_user_profile", "Call"),
        ("maxRetryCount", "Retries"),
        ("terra*", "Deployments"),
        ("terrafrom", "Deployments"),
        ("botloader", "The bootloader"),
        ("What did I buy?", "User bought"),
        ("where is IT?", "The IT"),
    ],
)
def test_any_text_finds_its_memory_first(finder, keep, query, start):
    for note in NOTES:
        keep(note)
    assert found(finder, query)[0].startswith(start)


@pytest.mark.parametrize("query", ["", " ", '"', "*", "migrating storks", "how do herons find fish", "trunc", "长城"])
def test_a_query_about_nothing_stored_finds_nothing(finder, keep, query):
    for note in NOTES:
        keep(note)
    assert found(finder, query) == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(max_size=6) | st.sampled_from([*'"*():^-+#\0 ', "NEAR", "AND", "汉", "aB", "May 99"])))
def test_no_text_breaks_a_query(finder, keep, talk, pieces):
    text = "".join(pieces)
    memory = keep(f"marker {text}".replace("\0", " "))
    talk(memory.content)
    finder.search(text, ALL, 3)
    assert len(recall(finder, text, ALL, 300)) <= 300
    assert memory in finder.matching("marker", ALL)
    assert memory.content in [near.content for near, _ in finder.neighbours(memory.content, ALL, 100)]


def test_a_query_past_the_limit_is_refused(finder):
    with pytest.raises(OpenMemError, match="shorten"):
        finder.search("x" * (MAX_QUERY_CHARS + 1), ALL, 1)


def test_equal_matches_are_ordered_by_importance_then_recency_and_faded_ones_come_last(finder, keep):
    vital = keep("Backups go to site A.", importance=0.95, said_at=int(time.time() - 400 * DAY))
    recent = keep("Backups go to site B.")
    old = keep("Backups go to site C.", said_at=int(time.time() - 400 * DAY))
    faded = keep("Backups go to site D.", faded=True)
    assert finder.search("backups", ALL, 10) == [vital, recent, old, faded]


def test_importance_does_not_outweigh_relevance(finder, keep):
    keep("The printer is upstairs.", importance=1)
    wanted = keep("The printer takes cyan toner.", importance=0.3)
    assert finder.search("printer toner", ALL, 1) == [wanted]


def test_an_old_important_or_rare_scoped_match_is_not_crowded_out(finder, store, keep):
    vital, scoped = keep("Never deploy on Fridays.", importance=1), keep("Deploy with make.", project="tiny")
    with store.transaction():
        for number in range(1500):
            keep(f"Deploy {number} went well.", project="large")
    assert finder.search("deploy", ALL, 1) == [vital]
    assert finder.search("deploy", Filter(Scope(("tiny",), with_global=False)), 5) == [scoped]


def test_history_is_found_only_when_asked_for_and_ranks_lower(finder, keep):
    live = keep("The gateway uses port 81.")
    old = keep("The gateway uses port 80.", superseded_by=live.id)
    assert finder.search("gateway", ALL, 5) == [live]
    assert finder.search("gateway", Filter(with_history=True), 5) == [live, old]


def test_matching_needs_every_word_and_forgives_no_typo(semantic, keep):
    both = keep("Terraform state is in the hatchback")
    keep("Terraform is pinned.")
    semantic.fill(None, lambda *_: None)
    assert semantic.matching("state terraform", ALL) == [both]
    assert [semantic.matching(query, ALL) for query in ("terrafrom", "vehicle", "", "?")] == [[]] * 4


def test_neighbours_include_an_old_memory_made_of_common_words(finder, store, keep):
    with store.transaction():
        old = keep("Nightly builds publish images.")
        for number in range(150):
            keep(f"Nightly builds {number}")
            keep(f"Publish images {number}")
        assert finder.neighbours("Nightly builds publish images!", ALL)[0] == (old, None)


@pytest.mark.parametrize(
    ("stored", "query"),
    [
        ("Все таблицы создаются скриптом.", "таблица"),
        ("Пароль от базы лежит в сейфе.", "где база"),
        ("Wir sichern die Datenbanken jede Nacht.", "Datenbank"),
        ("Die Rechnung kommt per Post.", "wo sind die Rechnungen"),
        ("Las migraciones se ejecutan a mano.", "migración"),
        ("Nous déployons avec un script.", "comment déployer"),
        ("Οι λογαριασμοί πληρώνονται τη Δευτέρα.", "λογαριασμός"),
    ],
)
def test_other_forms_of_a_word_are_found_in_other_languages(finder, keep, stored, query):
    memory = keep(stored)
    keep("Который час? Die Daten sind alt.")
    assert finder.search(query, Filter(), 5) == [memory]


def test_english_words_are_not_stemmed_as_another_language(finder, keep):
    keep("The kitten is in the garden.")
    kit = keep("The kitt is red.")
    assert finder.search("kitt", Filter(), 5) == [kit]


def test_an_id_or_the_start_of_a_word_finds_a_memory(finder, keep):
    memory = keep("User grew up in Gothenburg.", project="/code/shop")
    for query in (f"#{memory.id}", str(memory.id), "Goth"):
        assert finder.search(query, Filter(), 5) == [memory]
        assert finder.search(query, Filter(category="event"), 5) == []
