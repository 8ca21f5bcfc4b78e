import time
from functools import partial

import pytest

from openmem.errors import OpenMemError
from openmem.memories.reconciling import Statement
from openmem.models import Evidence
from openmem.scope import Agent
from tests.web.sample import SHOP, doubt, put, suggest


def queue(mem):
    return [mem.review.next(skipped=place).id for place in range(sum(mem.review.waiting().values()))]


def test_doubts_come_first_then_what_agents_added_then_the_likeliest_suggestions(mem):
    weak, strong = suggest(mem, "tabs maybe", 1, importance=0.1), suggest(mem, "we squash merge here", 9)
    by_agent = put(mem, "Migrations run first.", source="agent:mcp")
    doubted = doubt(mem, put(mem, "Uses black.", 30), "we dropped black")
    put(mem, "Set low by hand", importance=0.1)
    put(mem, "From a look-alike source", source="agentic-notes")
    put(mem, "A colleague's agent added this", source="agent", space="team")
    mem._store.memories.update(suggest(mem, "long forgotten", 400), faded=True)

    assert queue(mem) == [doubted.id, by_agent.id, strong.id, weak.id]
    assert mem.review.waiting() == {"doubt": 1, "agent": 1, "suggestion": 2}


def test_a_kept_suggestion_is_told_and_leaves_the_queue(mem):
    one = suggest(mem, "we squash merge here")
    assert "squash merge here" not in mem.context(SHOP).partition("## Where you left off")[0]

    mem.review.keep(one.id)

    assert f"- #{one.id} " in mem.context(SHOP)
    assert queue(mem) == []


def test_rejecting_brings_back_what_an_agent_replaced(mem):
    true = mem.seen_by(Agent(SHOP)).add("The cache listens on port 7000").memory
    mem.review.keep(true.id)
    false = mem.seen_by(Agent(SHOP)).add("The cache listens on port 7001", replaces=true.id).memory
    assert [one.id for one in mem.list()] == [false.id]

    mem.review.reject(false.id)

    assert ([one.id for one in mem.list()], queue(mem)) == ([true.id], [])


def test_a_rejected_memory_comes_back_only_by_the_persons_own_hand(mem):
    rejected = suggest(mem, "Commit them for me.")
    mem.review.reject(rejected.id)

    for said_at in (rejected.said_at, int(time.time()) + 60):
        said = Evidence("commit them for me", said_at, "extracted:builtin", "codex", "another")
        with mem.together():
            mem._writer.remember(Statement("commit them for me", "preference", 0.2, SHOP, said, heard_by=Agent(SHOP)))
    mem.seen_by(Agent(SHOP)).add("Commit them for me.")
    assert (mem.list(), queue(mem)) == ([], [])

    assert mem.add("Commit them for me.").memory.is_live


@pytest.mark.parametrize(
    ("choice", "live"),
    [("both", ["Uses black."]), ("later", ["we use ruff now (changed from: “Uses black.”)"]), ("ended", [])],
)
def test_a_doubt_is_settled(mem, choice, live):
    mem.review.settle(doubt(mem, put(mem, "Uses black.", 30), "we use ruff now").id, choice)

    assert ([one.content for one in mem.list()], queue(mem)) == (live, [])


@pytest.mark.parametrize(
    "decide",
    [
        lambda review, one: review.keep(one),
        lambda review, one: review.keep(one, content="Formats with black.", reach="life"),
        lambda review, one: review.reject(one),
        lambda review, one: review.settle(one, "later"),
        lambda review, one: review.settle(one, "ended"),
    ],
)
def test_undo_leaves_every_memory_as_it_was(mem, decide):
    earlier = put(mem, "Uses yapf.", 40, project=SHOP, updated_at=5)
    one = doubt(mem, mem._store.memories.update(suggest(mem, "Uses black.", 30), updated_at=7), "we use ruff now")
    mem._store.memories.update(earlier, superseded_by=one.id)
    before = mem.matching()

    decision = decide(mem.review, one.id)
    assert mem.matching() != before
    mem.review.undo(decision)

    assert (mem.matching(), queue(mem)) == (before, [one.id])


def test_undo_does_not_overwrite_a_later_change(mem):
    one = suggest(mem, "we squash merge here")
    decision = mem.review.keep(one.id)
    later = mem.update(one.id, importance=1)

    with pytest.raises(OpenMemError, match="changed or deleted since"):
        mem.review.undo(decision)

    assert mem.matching() == [later]


def test_undo_keeps_the_memory_that_raised_a_doubt(mem):
    rule = mem.add("The cache listens on port 7000", project=SHOP).memory
    claim = mem.seen_by(Agent(SHOP)).add("The cache listens on port 7001").memory
    before = mem.matching()
    assert mem.review.challenger(mem.review.next()) == claim

    for decide, live in (
        (partial(mem.review.settle, rule.id, "later"), claim),
        (partial(mem.review.reject, claim.id), rule),
    ):
        decision = decide()
        assert [(one.id, one.doubt) for one in mem.list()] == [(live.id, None)]
        mem.review.undo(decision)
        assert mem.matching() == before
