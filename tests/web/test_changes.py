import json
import re

import pytest

from openmem.errors import OpenMemError
from tests.fake_ollama import FakeOllama
from tests.web.redoing import check_that_changes_outlast_a_redo
from tests.web.sample import API, SHOP, put


def stored(memory, memory_id):
    return memory._store.memories.get(memory_id)


def test_an_edit_is_saved_with_its_history_and_reaches_the_cache(page, memory, ids):
    typed = {"content": "Uses uv.\r\nNever pip.", "category": "fact", "importance": "0", "tags": "Python, tools"}

    assert "Saved." in page.save(ids.plain, **typed, place=SHOP).text

    edited, _, _, revisions = memory.get(ids.plain)
    assert edited[2:7] == ("Uses uv.\nNever pip.", "fact", 0, SHOP, ("python", "tools"))
    assert [revision.content for revision in revisions] == ["The user prefers uv to pip for Python projects."]
    cache = json.loads((memory.settings.folder / "openmem-cache.json").read_text())
    assert edited.content in [entry["content"] for entry in cache["memories"]]


def test_a_memory_can_start_a_new_project_and_lose_its_tags(page, memory, ids):
    page.save(ids.pinned, tags="", **{"new-project": "kitchen"})

    assert stored(memory, ids.pinned)[5:7] == ("kitchen", ())


def test_saving_does_not_undo_what_changed_elsewhere_meanwhile(page, memory, ids):
    shown = page.get(f"/memories/{ids.plain}").text
    memory.update(ids.plain, "The user prefers Poetry.")

    page.save(ids.plain, shown, category="fact")

    assert stored(memory, ids.plain)[2:4] == ("The user prefers Poetry.", "fact")


def test_saving_an_untouched_form_is_no_edit(page, memory, ids):
    assert "Nothing was changed." in page.save(ids.plain).text
    assert stored(memory, ids.plain).edited_at is None


@pytest.mark.parametrize(
    "fault",
    [
        {"importance": "high"},
        {"importance": "nan"},
        {"importance": "2"},
        {"category": "gossip"},
        {"place": ""},
        {"expires": "whenever"},
    ],
)
def test_a_refused_edit_keeps_what_was_typed(page, memory, ids, fault):
    before = stored(memory, ids.plain)

    response = page.save(ids.plain, content="Carefully reworded", **fault)

    assert response.status_code == 400
    assert "Carefully reworded</textarea>" in response.text
    assert stored(memory, ids.plain) == before


def test_several_are_pinned_and_unpinned_and_the_rest_left_alone(page, memory, ids):
    assert (
        "Pinned 2 memories. 1 is pinned already."
        in page.post("/change/pin", ids=[ids.plain, f"{ids.new},{ids.pinned}"]).text
    )
    assert set(page.listed(show="pinned")) == {ids.plain, ids.new, ids.pinned}

    page.post("/change/unpin", ids=[ids.plain, ids.pinned, 3])

    assert [stored(memory, one).importance for one in (ids.plain, ids.pinned, 3)] == [0.7, 0.7, 0.7]


def test_several_are_moved(page, memory, ids):
    page.post("/change/move", ids=[ids.plain, ids.new], place=SHOP)
    assert {stored(memory, one).project for one in (ids.plain, ids.new)} == {SHOP}

    page.post("/change/move", ids=ids.new, place="global")
    assert stored(memory, ids.new).project is None


def test_reviving_keeps_both(page, ids):
    assert "Revived 1 memory." in page.post("/change/revive", ids=[ids.old, ids.new]).text
    assert {ids.old, ids.new} <= set(page.listed(project=API))


def test_a_change_that_fails_halfway_changes_nothing(page, memory, ids, monkeypatch):
    update = memory.update

    def refuse_one(memory_id, **changes):
        if memory_id == ids.new:
            raise OpenMemError("Not this one.")
        return update(memory_id, **changes)

    monkeypatch.setattr(memory, "update", refuse_one)

    assert "Not this one." in page.post("/change/pin", ids=[ids.plain, ids.new]).text
    assert page.listed(show="pinned") == [ids.pinned]


@pytest.mark.parametrize("path", ["/change/pin", "/change/move", "/delete/confirmed"])
@pytest.mark.parametrize(
    "chosen", [[], "1,", "one", "99", "9" * 30, ",".join(map(str, range(1, 1002))), "1" * 600_000], ids=range(7)
)
def test_a_bad_selection_is_refused_whole(page, memory, path, chosen):
    before = put(memory, "Plays the oboe")

    assert page.post(path, ids=chosen, place="music").status_code in (400, 404, 413)
    assert memory.list() == [before]


def test_a_change_leads_back_to_the_page_that_it_was_made_on(page, ids):
    response = page.post("/change/pin", follow=False, ids=ids.plain, back="/?q=uv+pip&page=2")

    assert response.location == f"/{page.TOKEN}/?q=uv+pip&page=2"


@pytest.mark.parametrize(
    "back", ["//example.test", "http://example.test", "/\\example.test", "/a\r\nSet-Cookie: b", ""]
)
def test_a_change_never_leads_off_the_page(page, memory, back):
    response = page.post("/change/pin", follow=False, ids=put(memory, "Plays the oboe").id, back=back)

    assert response.location.startswith(f"/{page.TOKEN}/")


@pytest.mark.parametrize("importance", [0, 0.2, 0.8])
def test_unpinning_restores_the_importance(page, memory, importance):
    one = put(memory, "Plays the oboe", importance=importance)

    page.post("/change/pin", ids=one.id)
    page.post("/change/pin", ids=one.id)
    page.post("/change/unpin", ids=one.id)

    assert stored(memory, one.id).importance == importance


def test_a_memory_that_was_pinned_from_the_start_is_still_told_once_unpinned(page, memory):
    page.post("/change/unpin", ids=memory.add("Plays the oboe", importance=1).memory.id)

    assert [one.importance for one in memory.list()] == [0.8]


def test_pin_and_revive_save_what_was_typed(page, memory, ids):
    assert "Saved. Pinned 1 memory." in page.save(ids.plain, content="Uses uv.", then=f"pin {ids.plain}").text
    page.save(ids.new, content="Staging is on 6543.", then=f"revive {ids.old}")

    assert stored(memory, ids.plain)[2:5] == ("Uses uv.", "preference", 1)
    assert (stored(memory, ids.new).content, stored(memory, ids.old).is_live) == ("Staging is on 6543.", True)


def test_a_notice_says_what_really_happened(page, memory, ids):
    before = stored(memory, ids.new)

    assert "Nothing was changed. 1 is there already." in page.post("/change/move", ids=ids.new, place=API).text
    assert "Nothing was changed. 1 is replaced" in page.post("/change/pin", ids=ids.old).text
    assert "No agent is told it unless you revive it" in page.save(ids.old, content="It was 5432.").text
    assert (stored(memory, ids.new), stored(memory, ids.old).importance) == (before, 0.7)
    assert "Nothing was changed." in page.save(ids.new, importance="0.70", **{"new-project": "ledger-api"}).text
    assert "1 is expired" in page.post("/change/pin", ids=put(memory, "Is on leave", expires_at=1000).id).text


@pytest.mark.parametrize(
    ("path", "said"), [("/change/pin", "Pinned 1 memory."), ("/delete/confirmed", "Deleted 1 "), ("/add", "Added.")]
)
def test_a_form_that_is_sent_twice_acts_once(page, ids, path, said):
    answers = [page.post(path, ids=ids.plain, content="Plays the oboe", once="7") for _ in range(2)]

    assert [(answer.status_code, answer.text.count('class="notice'), said in answer.text) for answer in answers] == [
        (200, 1, True)
    ] * 2


def test_a_memory_is_added_with_its_reach_and_expiry(page, memory):
    answer = page.post("/add", content="Is on leave", place="@life", expires="2099-03-01", importance="0,7", tags="")

    (added,) = memory.list()
    assert (added.content, added.reach, added.importance, added.source) == ("Is on leave", "life", 0.7, "manual")
    assert 'name="expires" value="2099-03-01"' in answer.text

    page.save(added.id, place="global", expires="")

    assert [(one.reach, one.expires_at) for one in memory.list()] == [("work", None)]


def test_a_refused_new_memory_keeps_what_was_typed(page, memory):
    answer = page.post("/add", content="Carefully worded", expires="whenever")

    assert (answer.status_code, "Carefully worded</textarea>" in answer.text, memory.list()) == (400, True, [])


def test_pinning_more_than_there_is_room_for_says_so(page, memory):
    own = put(memory, "The shop is written in Go", project=SHOP)
    rules = [put(memory, f"Rule number {number} holds").id for number in range(15)]

    assert "no room" not in page.post("/change/pin", ids=rules[0]).text
    assert "no room for all that is pinned" in page.post("/change/pin", ids=rules).text

    for project, eligible in (("global", rules), (SHOP, [*rules, own.id])):
        told = set(map(int, re.findall(r"(?m)^- #(\d+)", memory.context(project))))
        assert set() != set(page.listed("/context", project=project)) == set(eligible) - told
        assert f"no room for {len(set(rules) - told)} pinned" in page.words("/context", project=project)


def test_changes_outlast_a_redo(home, monkeypatch, run):
    with FakeOllama() as ollama:
        variables = {"OLLAMA_HOST": ollama.host, "OPENMEM_EXTRACTOR": "ollama"}
        check_that_changes_outlast_a_redo(home, monkeypatch, run, **variables)
