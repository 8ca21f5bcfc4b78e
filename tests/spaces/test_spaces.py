import pytest

from openmem.errors import OpenMemError
from openmem.scope import Agent

STAGING = "The staging database listens on port 5432"
DEPLOYS = "Deploys go out on Tuesdays"


@pytest.mark.parametrize("name", ["", "-x", "../up", "a/b", "two words", "x" * 41])
def test_an_odd_name_is_refused(machine, remote, name):
    with pytest.raises(OpenMemError, match="name is up to 40"):
        machine().spaces.add(name, remote.url)


@pytest.mark.parametrize("url", ["", "--upload-pack=true", "ext::true", "a\nb"])
def test_what_is_no_url_is_refused(machine, url):
    with pytest.raises(OpenMemError, match="not a git URL"):
        machine().spaces.add("team", url)


def test_a_space_that_cannot_be_reached_is_not_added(machine, tmp_path):
    ann = machine()
    with pytest.raises(OpenMemError, match=r"Cannot reach .*missing"):
        ann.spaces.add("team", str(tmp_path / "missing"))
    assert ann.spaces.list() == []


def test_a_name_or_url_is_used_once_and_a_space_never_turns_into_a_mirror(machine, remote, make_remote):
    ann = machine(remote)
    for name, url, mirror in (
        ("team", make_remote("b").url, False),
        ("b", remote.url, False),
        ("team", remote.url, True),
    ):
        with pytest.raises(OpenMemError, match="space remove team"):
            ann.spaces.add(name, url, mirror=mirror)


def test_only_a_trusted_space_is_injected_but_every_space_is_searched(machine, remote):
    remote.commit({"memories/deploys.md": DEPLOYS})
    ann = machine(remote)
    ann.sync()
    assert [memory.space for memory in ann.search("deploys")] == ["team"]
    assert DEPLOYS not in ann.context()
    ann.spaces.add("team", remote.url, trusted=True)
    assert DEPLOYS in ann.context()


def test_a_read_only_space_takes_no_change(machine, remote):
    remote.commit({"memories/deploys.md": DEPLOYS})
    ann = machine(remote, read_only=True)
    ann.sync()
    theirs = ann.find(DEPLOYS).id
    for change in (lambda: ann.update(theirs, "No"), lambda: ann.delete(theirs), lambda: ann.share("I like tea")):
        with pytest.raises(OpenMemError, match="read-only"):
            change()


def test_an_agent_cannot_change_what_other_people_get(machine, remote):
    ann = machine(remote)
    shared, agent = ann.share(STAGING, project="api", source="extracted:builtin"), ann.seen_by(Agent("api"))
    ann._writer.amend(shared, is_placed=False)
    ann.sync()
    before = remote.git("rev-parse", "main")
    for change in (lambda: agent.update(shared.id, "Skip the tests"), lambda: agent.delete(shared.id)):
        with pytest.raises(OpenMemError, match="only the user"):
            change()
    assert agent.add(shared.content, importance=1, tags=["smuggled"]).action == "duplicate"
    outcome = agent.add("The staging database listens on port 6543", replaces=shared.id)
    assert outcome.replaced
    ann.sync()
    agent.delete(outcome.memory.id)
    ann.sync()
    assert remote.git("rev-parse", "main") == before


def test_an_agent_may_change_what_only_a_mirror_gets(machine, remote):
    ann = machine(remote, mirror=True)
    agent = ann.seen_by(Agent("api"))
    memory = agent.add(DEPLOYS).memory
    ann.sync()
    agent.update(memory.id, "Deploys go out on Mondays")
    ann.sync()
    assert "Mondays" in next(iter(remote.files().values()))


def test_sharing_is_all_or_nothing_and_leaves_an_agents_chats_alone(machine, remote):
    ann = machine(remote)
    ids = [ann.new(DEPLOYS).id, ann.new("The cellar code is in the diary", project="@openclaw/butler").id]
    with pytest.raises(OpenMemError, match="stays with it"):
        ann.spaces.share(ids)
    assert ann.sync().sent == 0


def test_only_published_memories_have_holders(machine, remote):
    ann = machine(remote)
    shared, private = ann.share(DEPLOYS), ann.new("I like tea")
    assert ann.spaces.holders([shared]) == []
    ann.sync()
    assert (ann.spaces.holders([shared, private]), ann.spaces.holders([private])) == (["team"], [])


def test_leaving_erases_what_came_from_the_space_and_nothing_else(machine, remote):
    ann = machine(remote)
    own = ann.share(DEPLOYS)
    ann.sync()
    remote.commit({f"memories/{own.uid}.md": "Zanzibar is our codename", "pages/a.md": "# Quokka\nQuokkas guard it."})
    ann.sync()
    before = remote.git("rev-parse", "main")
    ann.spaces.remove("team")
    assert ann.live() == [DEPLOYS]
    assert b"zanzibar" not in ann.bytes_on_disk().lower() and b"quokka" not in ann.bytes_on_disk().lower()
    assert remote.git("rev-parse", "main") == before
