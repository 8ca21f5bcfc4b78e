import json
import time
from itertools import permutations

import pytest

from openmem.memories.reconciling import Statement
from openmem.models import DAY, Evidence
from openmem.scope import Agent


def said(mem, text, at, session="s", category="fact", importance=0.5):
    evidence = Evidence(text, at, "extracted:heuristic", "codex", session)
    with mem._writer.changing():
        return mem._writer.remember(Statement(text, category, importance, None, evidence))


def live(mem):
    return [memory.content for memory in mem.list()]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_latest_statement_wins_in_whatever_order_they_are_read(mem, order):
    texts = [f"The cache listens on port {port}." for port in (7000, 7001, 7002)]
    for number in order:
        said(mem, texts[number], at=1000 + number)

    assert live(mem) == [texts[2]]
    assert len(mem.list(history=True)) == 3


def test_an_outdated_statement_read_twice_is_history_once(mem):
    said(mem, "The cache listens on port 7001.", at=3000)
    for at in (1000, 2000):
        said(mem, "The cache listens on port 7000.", at)

    assert live(mem) == ["The cache listens on port 7001."]
    assert len(mem.list(history=True)) == 2


def test_a_memory_replaces_only_within_its_scope(mem):
    for project, port in (("shop", 7000), ("blog", 7001), ("global", 7002)):
        assert mem.add(f"The cache listens on port {port}", project=project).replaced == ()


def test_only_another_session_strengthens_a_memory_and_never_to_a_pin(mem):
    first = said(mem, "I play the oboe.", at=1000).memory
    assert said(mem, "I play the oboe.", at=1001).memory.importance == first.importance
    assert said(mem, "I play the oboe.", at=2000, session="t").memory.importance == 0.55
    for number in range(12):
        last = said(mem, "I play the oboe.", at=3000, session=str(number)).memory
    assert (last.id, last.importance, last.created_at, last.said_at) == (first.id, 0.89, 1000, 3000)


def test_reviving_keeps_both_even_when_the_other_is_said_again(mem):
    old = mem.add("The cache listens on port 7000").memory
    assert mem.add("The cache listens on port 7001").replaced[0].id == old.id

    mem.update(old.id, revive=True)
    mem.add("The cache listens on port 7001")

    assert len(live(mem)) == 2


def test_an_edit_keeps_the_earlier_wording_and_marks_an_agents_hand(mem):
    memory = said(mem, "Plays the oboe", at=1000).memory

    edited = mem.seen_by(Agent(None)).update(memory.id, "Plays the bassoon")

    assert edited.by_agent
    assert [revision.content for revision in mem.get(memory.id).revisions] == ["Plays the oboe"]
    assert mem.search("oboe") == []


def test_an_agent_cannot_pass_for_the_person(mem):
    assert mem.seen_by(Agent(None)).add("Plays the oboe", source="manual").memory.by_agent


def test_every_write_refreshes_the_cache_but_not_with_an_agents_own_memories(mem):
    def cached():
        return [
            entry["content"]
            for entry in json.loads((mem.settings.folder / "openmem-cache.json").read_text())["memories"]
        ]

    memory = mem.add("Plays the oboe").memory
    mem.add("Owes the dentist a call", project="@openclaw/family")
    assert cached() == ["Plays the oboe"]
    mem.update(memory.id, "Plays the bassoon")
    assert cached() == ["Plays the bassoon"]
    mem.delete(memory.id)
    assert cached() == []


def test_stale_memories_fade_from_the_injection_but_stay_in_the_store(mem):
    now = int(time.time())
    long_ago, next_year = now - 200 * DAY, time.gmtime().tm_year + 1
    past = said(mem, "Went to the regatta.", long_ago, category="event").memory
    minor = said(mem, "The hallway bulb is dim.", long_ago, importance=0.3).memory
    said(mem, f"The wedding is on {next_year}-06-01.", long_ago, category="event")
    said(mem, "I play the oboe.", long_ago)

    mem._writer.age(now)

    assert {memory.id for memory in mem.list() if memory.faded} == {past.id, minor.id}
    assert "regatta" not in mem.context()
    assert [memory.id for memory in mem.search("regatta")] == [past.id]
    assert not said(mem, "The hallway bulb is dim.", now, session="t").memory.faded


def test_a_dated_memory_that_was_stored_without_an_expiry_gets_one(mem):
    now = int(time.time())
    dentist = said(mem, time.strftime("dentist on %b %d", time.localtime(now - 3 * DAY)), now - 9 * DAY).memory
    mem._store.memories.update(dentist, expires_at=None)
    assert "dentist" in mem.context()

    mem._writer.age(now)

    assert "dentist" not in mem.context()


def test_a_memory_added_to_a_project_is_not_absorbed_by_a_global_one(mem):
    mem.add("The cache listens on port 7000")
    assert mem.add("The cache listens on port 7000", project="shop").memory.project == "shop"


def test_an_agent_cannot_unmute_what_the_person_muted_and_the_person_can_clear_its_mark(mem):
    agent = mem.seen_by(Agent(None))
    mem.update(agent.add("User plays the oboe").memory.id, importance=0.1)
    assert agent.add("User plays the oboe", importance=1).memory.importance == 0.1
    assert not mem.update(1, "User plays the bassoon").by_agent
