from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.pairs import read_pairs, score
from openmem.memories.verdict.judge import judge

DEVELOPMENT = Path(__file__).parents[3] / "benchmarks/pairs_data/development.txt"
KEPT = (None, "distinct")
VOCABULARY = sorted({word for pair in read_pairs(DEVELOPMENT) for word in f"{pair[0]} {pair[1]}".split()})
GRAMMAR = (
    "I User 's is was not no now used to and , . : ; which instead of from switched replaced the a on off 3 @ の 的 不"
)
STATEMENTS = st.lists(st.sampled_from(GRAMMAR.split()) | st.sampled_from(VOCABULARY) | st.text(max_size=3), max_size=10)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("I work at Acme", "I now work at Globex"),
        ("I love olives", "I hate olives"),
        ("Use tabs", "Use spaces"),
        ("The database is on port 5432", "The database is on port 6543"),
        ("Install packages with npm", "Install packages with bun"),
        ("Run the seed script on deploy", "Do not run the seed script on deploy"),
        ("提交之前要运行测试", "提交之前不要运行测试"),
        ("We use Grunt", "We switched from Grunt to Gulp"),
        ("The deadline is 3 May", "The deadline is 9 June"),
        ("My sister lives in Leeds", "My sister moved to Cardiff"),
        ("My manager is Ana", "My new manager is Bo"),
        ("We need one approval", "We need two approvals"),
        ("My dog is 4 years old", "My dog is now 5 years old"),
        ("My daughter Ida is 7", "My daughter Ida is 8"),
        ("The client timeout is 5 seconds", "The client timeout is 9 seconds"),
        ("A session lasts 30 minutes", "A session lasts 60 minutes"),
        ("It is fine to squash commits", "Never squash commits"),
        ("I use Slack", "I stopped using Slack in May"),
    ],
)
def test_a_correction_replaces_what_it_corrects(earlier, later):
    assert judge(earlier, later) == "supersedes"


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("提交之前要运行测试", "提交前必须运行测试。"),
        ("I'm allergic to wasps", "The user has a wasp allergy."),
        ("Lunch is at 1pm", "Lunch is at 13:00"),
        ("Ola owns the ledger", "The ledger is owned by Ola"),
    ],
)
def test_a_rewording_is_a_duplicate_in_either_order(earlier, later):
    assert judge(earlier, later) == judge(later, earlier) == "duplicate"


@pytest.mark.parametrize("similarity", [None, 0.99])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("User is allergic to wasps", "User is allergic to kiwi"),
        ("Staging is on port 5432", "Production is on port 6543"),
        ("User ran a race on 3 May", "User ran a race on 9 June"),
        ("User buys old maps", "User sells old maps"),
        ("The proxy calls the cache", "The cache calls the proxy"),
        ("Stretch before running", "Stretch after running"),
        ("User has a parrot who hates rain", "User hates rain"),
        ("User eats eggs", "User doesn't eat raw eggs"),
        ("My rabbit is named Clover", "My rabbit is named Hazel"),
        ("My llama is named Paco", "My llama is named Inti"),
        ("My cat is Miso", "My new cat is Pepper"),
        ("I have a daughter who is 7", "I have a daughter who is 11"),
        ("The site is built with React", "The site is built with Tailwind"),
        ("The app runs on Kubernetes", "The app runs on AWS"),
        ("The rules are in rules.yaml", "The rules are in YAML"),
        ("My daughter is 7", "My daughter is 11"),
        ("My son's birthday is on 3 May", "My son's birthday is on 19 October"),
        ("My friend works at Acme", "My friend works at Globex"),
        ("My side project is written in Go", "My side project is written in Elixir"),
        ("One server runs on Debian", "One server runs on Ubuntu"),
        ("Another server is at 10.0.0.4", "Another server is at 10.0.0.9"),
        ("There is a Redis instance on port 6379", "There is a Redis instance on port 6380"),
        ("It runs on port 3000", "It runs on port 5173"),
        ("She works at Acme", "She works at Globex"),
        ("I live in Oslo", "They live in Bergen"),
        ("The bug is in parser.py", "The bug is in lexer.py"),
        ("The CLI runs on macOS", "The CLI runs on Linux"),
        ("I write in German", "I write in English"),
        ("The firewall blocks port 25", "The firewall blocks port 445"),
        ("I take metformin at 8am", "I take metformin at 8pm"),
        ("I use Slack", "I stopped using Slack on weekends"),
        ("I drink coffee", "I stopped drinking coffee after 2pm"),
    ],
)
def test_similar_facts_both_stay_however_near_the_embedder_puts_them(first, second, similarity):
    assert judge(first, second, similarity) in KEPT
    assert judge(second, first, similarity) in KEPT


def test_a_vaguer_statement_joins_a_richer_one_but_does_not_absorb_it():
    rich, vague = "User sings in a choir with Ola", "User sings in a choir"
    assert judge(rich, vague) == "duplicate"
    assert judge(vague, rich, 0.99) == "distinct"


def test_a_memory_of_two_facts_goes_only_when_both_are_answered():
    both = "User lives in Turku and works at Acme"
    assert judge(both, "User lives in Oulu") == "distinct"
    assert judge(both, "User lives in Oulu and works at Acme") == "supersedes"


def test_the_embedder_settles_a_verb_that_stands_for_is():
    pair = "The ledger is in Frankfurt", "The ledger operates in Frankfurt"
    assert [judge(*pair, similarity) for similarity in (None, 0.8, 0.95)] == [None, None, "duplicate"]


def test_only_near_pairs_are_left_for_a_model():
    assert judge("Use Loki for log search", "Use Graylog for log search") is None
    assert judge("Use Loki for log search", "User keeps a log of birds seen from the kitchen window") == "distinct"


def test_facts_about_different_things_never_merge():
    subjects = ["The gateway", "The ledger", "The ledger replica", "User's sister", "Worker 1", "Worker 2"]
    facts = ["is in Turku", "uses port 81", "uses npm", "doesn't use Redis", "is now in Oulu", "has 4 disks"]
    statements = [(subject, f"{subject} {fact}") for subject in subjects for fact in facts]
    for (one, earlier), (other, later) in permutations(statements, 2):
        assert one == other or judge(earlier, later, 0.9) in KEPT, (earlier, later)


def test_the_development_pairs_keep_their_score():
    figures = score(DEVELOPMENT, semantic=False, misses=False)
    assert figures["right"] >= 0.96
    assert figures["lost"] <= 0.002


@given(STATEMENTS, STATEMENTS, st.none() | st.floats(-1, 1))
def test_any_two_texts_get_a_verdict(start, end, similarity):
    assert judge(" ".join(start), " ".join(start[:3] + end), similarity) in (*KEPT, "duplicate", "supersedes")


def test_a_long_document_is_repeated_only_by_a_copy():
    document = " ".join(f"Shelf {number} holds {number + 2} boxes." for number in range(40))
    assert judge(document, document.upper()) == "duplicate"
    assert judge(document, document.replace("41 boxes", "7 boxes")) == "distinct"
