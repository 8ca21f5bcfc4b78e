import json
import re

import pytest

from openmem.errors import OpenMemError
from openmem.storage.sources import Source
from tests.disk import files_holding
from tests.web.sample import API, SHOP, put


def stored(memory, memory_id):
    return memory._store.memories.get(memory_id)


def test_an_edit_is_saved_with_its_history_and_reaches_the_cache(page, memory, ids):
    typed = {"content": "Uses uv.\r\nNever pip.", "category": "fact", "importance": "0", "tags": "Python, tools"}

    assert "Saved." in page.save(ids.plain, **typed, project=SHOP).text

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
    [{"importance": "high"}, {"importance": "nan"}, {"importance": "2"}, {"category": "gossip"}, {"project": ""}],
)
def test_a_refused_edit_keeps_what_was_typed(page, memory, ids, fault):
    before = stored(memory, ids.plain)

    response = page.save(ids.plain, content="Carefully reworded", **fault)

    assert response.status_code == 400
    assert "Carefully reworded</textarea>" in response.text
    assert stored(memory, ids.plain) == before


def test_several_are_pinned_and_unpinned_and_the_rest_left_alone(page, memory, ids):
    assert (
        "Pinned 2 memories. 1 needed no change."
        in page.post("/change/pin", ids=[ids.plain, f"{ids.new},{ids.pinned}"]).text
    )
    assert set(page.listed(show="pinned")) == {ids.plain, ids.new, ids.pinned}

    page.post("/change/unpin", ids=[ids.plain, ids.pinned, 3])

    assert [stored(memory, one).importance for one in (ids.plain, ids.pinned, 3)] == [0.5, 0.5, 0.7]


def test_several_are_moved(page, memory, ids):
    page.post("/change/move", ids=[ids.plain, ids.new], project=SHOP)
    assert {stored(memory, one).project for one in (ids.plain, ids.new)} == {SHOP}

    page.post("/change/move", ids=ids.new, project="global")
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
    "chosen", [[], "1,", "one", "1,99", "9" * 30, ",".join(map(str, range(1, 1002))), "1" * 600_000], ids=range(7)
)
def test_a_bad_selection_is_refused_whole(page, memory, path, chosen):
    before = put(memory, "Plays the oboe")

    assert page.post(path, ids=chosen, project="music").status_code in (400, 404, 413)
    assert memory.list() == [before]


def test_deleting_asks_first_and_then_names_the_files_that_still_hold_the_words(page, memory, ids, home):
    transcript = home / "transcript.jsonl"
    transcript.touch()
    memory._store.sources.save(Source(str(transcript), "", "claude-code", "1", session=8))

    question = page.post("/delete", ids=[ids.new, ids.pinned], back=f"/memories/{ids.new}")
    assert "Delete 2 memories for good?" in question.text
    assert stored(memory, ids.new)

    answer = page.post(
        "/delete/confirmed", **dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', question.text))
    )

    assert (answer.status_code, stored(memory, ids.new), stored(memory, ids.pinned)) == (200, None, None)
    assert f"<code>{transcript}</code>" in answer.text
    assert f"#{ids.old}</a>" in answer.text
    assert files_holding(home, "walnuts") == []
    assert "Deleted" not in page.words("/")


def test_a_change_leads_back_to_the_page_that_it_was_made_on(page, ids):
    response = page.post("/change/pin", follow=False, ids=ids.plain, back="/?q=uv+pip&page=2")

    assert response.location == f"/{page.TOKEN}/?q=uv+pip&page=2"


@pytest.mark.parametrize(
    "back", ["//example.test", "http://example.test", "/\\example.test", "/a\r\nSet-Cookie: b", ""]
)
def test_a_change_never_leads_off_the_page(page, memory, back):
    response = page.post("/change/pin", follow=False, ids=put(memory, "Plays the oboe").id, back=back)

    assert response.location.startswith(f"/{page.TOKEN}/")
