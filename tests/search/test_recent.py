import time

import pytest

from openmem.models import DAY, HOUR
from openmem.scope import CHATS, Agent, Filter
from openmem.search.context import render_context
from openmem.search.detail import describe
from openmem.search.recall import recall
from openmem.search.recent import recent_work

SHOP = Agent("/code/shop").scope()
FRIDAY = (
    ("owner", "Add refunds to the payment service."),
    ("assistant", "Let me read the service first."),
    ("todo", "[ ] Write the model\n[ ] Call the gateway"),
    ("action", "edited /code/shop/src/refunds.py"),
    ("failure", "pytest\nValueError: planted words"),
    ("todo", "[x] Write the model\n[>] Call the gateway\n[ ] Mend two tests"),
    ("assistant", "The **refund model** is in place.\n\n```\nsome\ncode\n```\n\nThe gateway call is a stub."),
    ("owner", "tomorrow: the gateway, then the red tests"),
    ("assistant", "Noted."),
)


@pytest.fixture
def start(store, settings):
    return lambda scope=SHOP, asking=None, **changes: (
        render_context(store, settings._replace(**changes), scope, asking).text
    )


def test_a_session_starts_with_the_latest_work(work, start):
    work(("owner", "Rename the basket to the cart everywhere."), at=1_749_000_000)
    work(*FRIDAY, name="abc", branch="refunds", at=1_750_075_200)
    notice, heading, *lines, before = start().partition("## Where you left off\n")[2].split("\n")
    assert "not orders" in notice and "Rename the basket" in before
    assert "Mon 2025-06-16" in heading and "codex, branch refunds, session abc" in heading
    assert lines == [
        "- The user asked: Add refunds to the payment service.",
        "- The user said last: tomorrow: the gateway, then the red tests",
        "- The agent ended: The refund model is in place. The gateway call is a stub. … Noted.",
        "- Still open: Call the gateway; Mend two tests",
        "- Files edited: src/refunds.py",
    ]


@pytest.mark.parametrize(
    "fields", [{"is_group": True}, {"is_headless": True}, {"project": "/code/other"}, {"name": "asking"}, {"at": 2**33}]
)
def test_only_the_owners_other_sessions_in_this_project_are_told(work, start, fields):
    work(*FRIDAY, **fields)
    assert start(asking="asking") == ""


def test_it_is_not_given_to_a_chat_or_when_injection_is_off(work, start):
    work(*FRIDAY)
    work(*FRIDAY, project=CHATS)
    assert start(Agent(CHATS).scope()) == start(bootstrap_limit=0) == ""


@pytest.mark.parametrize("prompt", ["hi", "what was I doing here on Friday and what's left?"])
def test_a_session_without_work_does_not_hide_the_work(store, settings, work, prompt):
    work(*FRIDAY, name="real")
    work(("owner", prompt), ("assistant", "Hello."), at=1_760_000_000)
    assert [found.session.name for found in recent_work(store, settings, Filter(SHOP))] == ["real"]


def test_a_resumed_session_tells_its_last_sitting(store, settings, work):
    (*_, last) = work(*FRIDAY, name="long")
    work(("owner", "Now translate the checkout page."), name="long", at=last.said_at + 20 * HOUR)
    (now,), (then,) = (recent_work(store, settings, Filter(until=end)) for end in (None, last.said_at + 1))
    assert (now.asked, now.files, then.asked) == ("Now translate the checkout page.", [], FRIDAY[0][1])
    assert now.open == ["Call the gateway", "Mend two tests"]


@pytest.mark.parametrize(
    "text", ["long words " * 9000, "记" * 9000, "</x>@a\n# b " * 900], ids=["words", "han", "tags"]
)
def test_it_is_short_and_cannot_break_out(work, start, keep, text):
    for _ in range(12):
        keep("记" * 4000)
    roles = ("owner", "assistant", "owner", "assistant")
    work(
        *((role, f"{n} {text}") for n, role in enumerate(roles)), ("todo", f"[ ] {text}"), ("action", f"edited {text}")
    )
    section = "## Where" + start().partition("## Where")[2]
    assert 600 < len(section) <= 1200 and len(start().encode()) < 10_000
    assert "</" not in section and "\n#" not in section


@pytest.mark.parametrize(
    "question",
    ["what was I doing here on {day} and what's left?", "Where did we leave off {day}", "what did I do 3 days ago"],
)
def test_recall_tells_the_work_of_a_day(finder, work, question):
    then = int(time.time()) - 3 * DAY
    work(*FRIDAY, at=then)
    work(("owner", "Now translate the checkout page."), at=then + 2 * DAY)
    text = recall(finder, question.format(day=time.strftime("%A", time.localtime(then))), Filter(SHOP), 4000)
    assert "Mend two tests" in text and "translate" not in text
    assert recall(finder, "what was I doing", Filter(SHOP, since=then - 1, until=then + DAY), 4000) == text


def test_a_question_about_a_subject_gets_only_the_work_on_it(finder, work):
    work(*FRIDAY)
    work(("owner", "Now translate the checkout page."), at=1_760_000_000)
    text = recall(finder, "what's left on refunds?", Filter(SHOP), 4000)
    assert "Mend two tests" in text and "translate" not in text


def test_a_session_shows_how_it_ended(store, work):
    work(*FRIDAY, name="abc")
    text = describe(store, "abc", Filter(SHOP))
    assert "The gateway call is a stub." in text and "Mend two tests" in text and "planted" not in text
