import re

import pytest

from tests.web.sample import SHOP, doubt, put, suggest


def shown(page, **arguments):
    found = re.search(r'action="[^"]*/review/(\d+)', page.get("/review", **arguments).text)
    return found and int(found[1])


def decide(page, memory, choice, **fields):
    return page.post(f"/review/{memory.id}", choice=choice, back="/review", **fields)


def test_one_comes_at_a_time_with_its_source_and_can_be_skipped(page, memory):
    older, newer = suggest(memory, "we squash merge here", 2), suggest(memory, "images go to the bucket", 1)
    by_agent = put(memory, "Migrations run first.", source="agent")

    assert [shown(page, skipped=number) for number in range(4)] == [by_agent.id, newer.id, older.id, None]
    assert shown(page, only="suggestion") == newer.id
    assert "<mark>images go to the bucket</mark> - then carry on" in page.get("/review", skipped=1).text
    assert "Assistant: Is there anything I should know" in page.words("/review", skipped=1)
    assert "Review 3 " in page.words("/")
    assert "the 3 that you skipped" in page.words("/review", skipped=3)


def test_keeping_takes_the_edit_and_the_reach_and_shows_the_next(page, memory):
    first, second = suggest(memory, "short commits pls", 1), suggest(memory, "we squash merge here", 2)

    answer = decide(page, first, "work", content="Keep commits short.", **{"shown-content": first.content})

    assert "Keep commits short." in memory.context("elsewhere")
    assert f"/review/{second.id}" in answer.text


def test_undo_goes_back_one_decision_at_a_time(page, memory):
    made = [suggest(memory, "we squash merge here", 1), suggest(memory, "images go to the bucket", 2)]
    made.insert(0, doubt(memory, put(memory, "Uses black.", 5, project=SHOP), "we dropped black"))
    for one, choice in zip(made, ("later", "reject", "keep"), strict=True):
        assert decide(page, one, choice).status_code == 200
    assert shown(page) is None

    for one in made[::-1]:
        assert f"/review/{one.id}" in page.post("/review/undo").text

    assert set(memory.matching()) == set(made)
    assert page.post("/review/undo").status_code == 400


@pytest.mark.parametrize(("choice", "content"), [("keep", "x" * 5000), ("everywhere", "Reworded")])
def test_a_refused_decision_keeps_what_was_typed(page, memory, choice, content):
    one = suggest(memory, "we squash merge here")

    answer = decide(page, one, choice, content=content)

    assert (answer.status_code, f"{content}</textarea>" in answer.text, memory.matching()) == (400, True, [one])


def test_a_rejected_memory_can_be_found_and_revived_later(page, memory):
    one = suggest(memory, "we squash merge here")
    decide(page, one, "reject")
    assert (page.listed(show="rejected"), page.listed(show="replaced"), page.listed()) == ([one.id], [], [])

    page.post("/change/revive", ids=one.id)

    assert (page.listed(show="rejected"), page.listed()) == ([], [one.id])
