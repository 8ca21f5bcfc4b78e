import time

import pytest

from openmem.models import DAY, Evidence, Revision
from openmem.scope import CHATS, Agent, Filter
from openmem.search.recall import recall
from openmem.text.lines import day

ALL = Filter()


def test_memories_come_first_then_dated_excerpts_in_the_order_said(finder, keep, talk):
    memory = keep("The queue is RabbitMQ.", source="agent")
    asked, answered = talk("Which queue shall we pick?", "RabbitMQ,\nfor its routing.")
    talk("Rename the logo file.")
    assert recall(finder, "queue", ALL, 1000).split("\n") == [
        f"#{memory.id} [{day(memory.said_at)}, added by an agent] The queue is RabbitMQ.",
        f"{day(asked.said_at)} shop",
        f"t{asked.id} user: Which queue shall we pick?",
        f"t{answered.id} AI: RabbitMQ, for its routing.",
    ]
    assert recall(finder, "medieval tapestries", ALL, 1000) == ""


def test_an_answer_is_found_across_the_work_between_it_and_its_question(finder, talk):
    talk("Why is checkout slow?", *(f"ran profiler {number}" for number in range(9)), "A missing index.")
    assert "A missing index." in recall(finder, "checkout slow", ALL, 1000)


@pytest.mark.parametrize("budget", [1, 30, 100, 250, 1000, 4000, 100_000])
def test_the_budget_is_kept(finder, keep, talk, budget):
    for number in range(12):
        keep(f"Ledger rule {number}: " + "balance " * number**2)
        talk(f"Ledger question {number}?", "ledger " * number**3 + "end")
    assert 0 < len(recall(finder, "ledger", ALL, budget)) <= budget


def test_a_long_turn_gives_the_passage_that_matters(finder, talk):
    talk("Filler sentence. " * 900 + "The vault code is in the blue binder. " + "More filler. " * 900)
    text = recall(finder, "vault binder", ALL, 1000)
    assert "The vault code is in the blue binder." in text and text.count("…") == 2


def test_edits_are_found_by_file_name_once_a_day(finder, talk):
    first, *_ = talk("edited src/auth.py", "edited src/auth.py", "edited src/cart.py")
    (second,) = talk("edited src/auth.py", at=first.said_at + 9 * DAY)
    lines = recall(finder, "when did we touch auth.py", ALL, 1000).split("\n")
    assert lines[:3] == [
        f"{day(second.said_at)} shop",
        f"t{second.id}: edited src/auth.py",
        f"{day(first.said_at)} shop",
    ]
    assert sum("auth.py" in line for line in lines) == 2


def test_work_on_other_files_is_no_answer_about_a_file(finder, talk):
    talk("Don't touch the theme.", "edited src/cart.py")
    talk("edited src/auth.py")
    assert recall(finder, "when did we touch billing.py", ALL, 1000) == ""
    assert recall(finder, "who edited the file billing.py?", ALL, 1000) == ""
    assert recall(finder, "auth.py", ALL, 1000).endswith("edited src/auth.py")
    assert "cart.py" not in recall(finder, "auth.py", ALL, 1000)


def test_a_superseded_statement_is_marked(finder, store, keep, talk):
    (turn,) = talk("The cache lives for ten minutes.")
    live = keep("The cache lives for an hour.")
    old = keep(turn.text, superseded_by=live.id)
    store.memories.add_evidence(old.id, Evidence(turn.text, turn.said_at, "extracted:heuristic", turn=turn.id))
    assert f"superseded by #{live.id}]: The cache lives for ten" in recall(finder, "cache", ALL, 1000)


def test_an_agent_gets_only_its_own_conversations_and_the_pages_of_spaces(semantic, talk):
    talk("our car is here")
    talk("their car is elsewhere", project="/code/other")
    talk("my car is private", project=CHATS, host="openclaw")
    talk("the car pool rules", project=None, host="space", name="team/travel.md")
    semantic.fill(None, lambda *_: None)
    for query in ("car", "vehicle"):
        text = recall(semantic, query, Filter(Agent("/code/shop").scope()), 1000)
        assert "here" in text and "Page travel.md from space team" in text
        assert "elsewhere" not in text and "private" not in text


def test_filters_reach_excerpts(finder, talk):
    (early,) = talk("Invoice one.")
    talk("Invoice two.", at=early.said_at + DAY, host="gemini-cli")
    for where in (Filter(until=early.said_at + 1), Filter(host="codex")):
        assert recall(finder, "invoice", where, 1000).split("\n")[1:] == [f"t{early.id} user: Invoice one."]
    assert recall(finder, "invoice", Filter(category="fact"), 1000) == ""


def test_a_date_in_the_question_favours_that_period(finder, talk):
    talk("We shipped the parser.", at=1_710_500_000)
    talk("We shipped the linter.", at=1_720_500_000)
    assert "parser" in recall(finder, "what shipped in March 2024?", ALL, 60)
    assert "linter" in recall(finder, "what shipped on 9 July, 2024?", ALL, 60)


def test_a_question_about_a_day_alone_gives_that_day(finder, talk):
    talk("Yesterday was dull.")
    talk("Upgrade the router.", at=int(time.time()) - DAY)
    talk("Paint the fence.", at=int(time.time()))
    for question in ("what did we do yesterday", "what did we talk about yesterday"):
        text = recall(finder, question, ALL, 1000)
        assert "Upgrade the router." in text and "dull" not in text and "fence" not in text


def test_turns_that_an_edit_has_outdated_are_marked(finder, store, keep, talk):
    turns = talk("The test database is on port 5433.", "Noted: port 5433.", "Which port is the proxy on?")
    (later,) = talk("The database moved from port 5433 to 6000.")
    memory = keep("The test database is on port 6000.", edited_at=later.said_at + 1)
    store.memories.add_revision(memory.id, Revision(turns[0].text, later.said_at + 1))
    lines = recall(finder, "port", ALL, 1000).split("\n")
    marked = [line.split()[0] for line in lines if f"outdated by an edit of #{memory.id}" in line]
    assert marked == [f"t{turn.id}" for turn in turns[:2]] and len(lines) == 7


def test_projects_with_one_folder_name_print_differently(finder, talk):
    for client in "ab":
        talk(f"Invoices of {client}.", project=f"/{client}/api")
    assert {line.partition(" ")[2] for line in recall(finder, "invoices", ALL, 1000).split("\n")} > {"a/api", "b/api"}
