"""A machine on the first release, run from git, and one on today's code share spaces."""

import pytest

from tests.transcripts import write
from tests.upgrades.release import PACKED, Person, check_out

pytestmark = pytest.mark.e2e
TODAY = PACKED.parents[2]


@pytest.fixture
def people(tmp_path, remote, git):
    old, new = Person(check_out(tmp_path / "release"), tmp_path / "old"), Person(TODAY, tmp_path / "new")
    for person in (old, new):
        (person.home / "clientA/backend").mkdir(parents=True)
        git("init", "--quiet", person.home / "shop")
        git("-C", person.home / "shop", "remote", "add", "origin", "git@example.com:ann/shop.git")
    return old, new


def sync(*people):
    for person in people:
        (result,) = person.records("sync", "--json")
        assert (result["failure"], result["skipped"], result["conflicts"]) == (None, [], 0)


def texts(person):
    return sorted(memory["content"] for memory in person.records("export") if not memory["superseded_by"])


@pytest.mark.parametrize("kind", ["--mirror", "--trusted"])
def test_the_old_release_keeps_a_life_memory_and_what_it_cannot_read(people, remote, kind):
    old, new = people
    for person in people:
        person.run("space", "add", "both", remote.url, kind)
        person.run("add", f"The {person.home.name} shop uses nox", "--project", person.home / "shop")
        person.run("add", f"The {person.home.name} backend uses Go", "--project", person.home / "clientA/backend")
    new.run("add", "I take sertraline", "--reach=life", "--expires=2099-01-01")
    for person in people if kind == "--trusted" else ():
        person.run("share", *(memory["id"] for memory in person.records("export")))
    sync(new, old, new)
    assert texts(old) == texts(new) and len(texts(old)) == 5
    for person, other in (people, people[::-1]):
        assert person.find(f"{other.home.name} shop")["project"] == str(person.home / "shop")
        assert person.find(f"{other.home.name} backend")["project"] == str(person.home / "clientA/backend")
        assert "sertraline" not in person.run("context", "--project", person.home / "shop")
    before = new.find("sertraline")

    old.run("update", old.find("sertraline")["id"], "I take sertraline 50 mg")
    sync(old, new, old)

    after = new.find("sertraline 50 mg")
    assert (after["is_life"], after["project"], after["expires_at"]) == (True, None, before["expires_at"])
    assert [person.records("sync", "--json")[0]["sent"] for person in (old, new, old)] == [0, 0, 0]
    old.code = TODAY
    sync(old, new)
    assert (old.find("sertraline")["is_life"], old.find("sertraline")["project"]) == (True, None)
    assert texts(old) == texts(new) and len(texts(old)) == 5


def test_deletions_cross_both_ways_and_the_old_release_cannot_bring_one_back(people, remote):
    old, new = people
    for person in people:
        person.run("space", "add", "mine", remote.url, "--mirror")
    new.run("add", "User is allergic to hazelnuts.")
    old.run("add", "The spare key is under the heron")
    sync(new)
    new.run("delete", new.find("hazelnuts")["id"], "--yes")
    sync(new)
    write("openclaw", old.home, ["I'm allergic to hazelnuts.", "I have asthma."])
    old.run("compress", "--force", "--no-wipe")
    sync(new)
    assert "asthma" not in new.run("context", "--project", new.home / "shop")
    old.run("delete", old.find("heron")["id"], "--yes")

    sync(old, new)

    assert texts(old) == texts(new) == ["User has asthma."]
