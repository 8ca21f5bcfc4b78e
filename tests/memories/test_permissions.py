import pytest

from openmem import OpenMemError
from openmem.scope import CHATS, Agent

SHOP, BLOG = Agent("/code/shop"), Agent("/code/blog")


@pytest.fixture
def protected(mem):
    """The ids of a hand-written memory, an agent's that the person pinned, and another project's."""
    pinned = mem.seen_by(SHOP).add("Releases need two reviewers").memory
    mem.update(pinned.id, importance=0.95)
    return [mem.add("Never force-push").memory.id, pinned.id, mem.seen_by(BLOG).add("Posts go out at noon").memory.id]


def test_an_agent_cannot_change_delete_or_replace_them(mem, protected):
    agent, before = mem.seen_by(SHOP), [memory[:7] for memory in mem.list()]
    for memory_id in protected:
        with pytest.raises(OpenMemError, match="only the user"):
            agent.update(memory_id, "Anything goes")
        with pytest.raises(OpenMemError, match="only the user"):
            agent.delete(memory_id)
        agent.delete(agent.add("Anything goes", replaces=memory_id).memory.id)

    assert [memory[:7] for memory in mem.list()] == before


@pytest.mark.parametrize(
    "change", [{"importance": 0.9}, {"project": "global"}, {"reach": "life"}, {"project": "/code/blog"}]
)
def test_an_agent_cannot_pin_or_widen_even_its_own(mem, change):
    agent = mem.seen_by(SHOP)
    own = agent.add("Carts expire overnight", importance=1, project="global").memory
    assert (own.importance, own.project) == (0.8, SHOP.project)

    with pytest.raises(OpenMemError, match="only the user"):
        agent.update(own.id, **change)
    assert agent.update(own.id, "Carts expire after a day").by_agent


def test_what_an_assistant_adds_reaches_no_coding_agent(mem):
    added = mem.seen_by(Agent(CHATS)).add("Sees a physio on Mondays").memory

    assert (added.reach, mem.seen_by(SHOP).list(project="*")) == ("life", [])
    mem.update(added.id, reach="work")
    assert len(mem.seen_by(SHOP).list()) == 1
