import pytest

from openmem import OpenMemError
from openmem.scope import CHATS, Agent, chats_of

PRIVATE = chats_of("family", is_default=False)


@pytest.mark.parametrize(
    ("project", "asked", "sees"),
    [
        ("/code/a", None, {None, "/code/a"}),
        ("/code/a", "*", {None, "/code/a", "/code/b"}),
        ("/code/a", "b", {None, "/code/b"}),
        ("/code/a", "global", {None}),
        (None, None, {None}),
        (CHATS, None, {None}),
        (CHATS, "*", {None, "/code/a", "/code/b"}),
        (PRIVATE, None, {PRIVATE}),
        (PRIVATE, "*", {PRIVATE}),
        (PRIVATE, "global", {PRIVATE}),
    ],
)
def test_who_sees_what(mem, project, asked, sees):
    for key in ("global", "/code/a", "/code/b", PRIVATE):
        mem.add("The gate code changes monthly", project=key, reconcile=False)
    view = mem.seen_by(Agent(project))

    assert {memory.project for memory in view.list(project=asked)} == sees
    assert {memory.project for memory in view.search("gate code", project=asked)} == sees
    assert view.stats(project=asked).total_memories == len(sees)


def test_an_agent_cannot_reach_into_another_agents_memories(mem):
    hidden = mem.seen_by(Agent(PRIVATE)).add("User's daughter sees a tutor", project="global").memory
    coder = mem.seen_by(Agent("/code/a"))

    assert hidden.project == PRIVATE
    for attempt in (
        lambda: coder.list(project=PRIVATE),
        lambda: coder.add("Planted", project=PRIVATE),
        lambda: coder.describe(str(hidden.id)),
        lambda: coder.update(hidden.id, "Changed"),
        lambda: coder.delete(hidden.id),
    ):
        with pytest.raises(OpenMemError):
            attempt()
    assert coder.add("User's daughter sees a tutor").action == "added"
    assert hidden.id not in [entry.id for entry in coder.list(project="*")]


def test_an_error_shows_a_private_agent_no_paths(mem):
    for key in ("/code/acme/api", "/code/globex/api"):
        mem.add("Ships on Mondays", project=key)

    with pytest.raises(OpenMemError, match="only its own") as refusal:
        mem.seen_by(Agent(PRIVATE)).list(project="api")
    assert "acme" not in str(refusal.value)
