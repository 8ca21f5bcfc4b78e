import re

from openmem.text.lines import day
from tests.web.sample import SESSIONS, SHOP, converse


def titles(page, **arguments):
    return re.findall(r'/sessions/\d+">([^<]*)</a>', page.get("/sessions", **arguments).text)


def test_sessions_are_listed_by_date_with_what_they_gave(page, memory, ids):
    words = page.words("/sessions")

    assert titles(page) == [session["title"] for session in SESSIONS[::-1]]
    assert f"{day(memory._store.sessions.get(8).active_at)} Move staging behind PgBouncer" in words
    assert "claude-code ledger-api archived 2 memories" in words
    assert "All projects 8 ledger-api 3 storefront 3 OpenClaw chats 2" in words


def test_sessions_are_narrowed_by_project_host_and_date(page, memory, ids):
    converse(memory, 9, "codex", None, "At home", [])

    assert titles(page, project=SHOP) == ["Release checklist", "Image pipeline", "Checkout flakiness"]
    assert titles(page, project="global") == ["At home"]
    assert titles(page, project=SHOP, host="codex", until="10 days ago") == ["Checkout flakiness"]
    assert titles(page, since="4 days ago") == ["Move staging behind PgBouncer", "Release checklist"]


def test_a_forgotten_session_is_not_listed(page, memory, ids):
    memory.sessions.forget(memory._store.sessions.get(6))

    assert len(titles(page)) == len(SESSIONS) - 1
    assert "walnuts" not in page.words("/sessions/6")


def test_a_session_shows_its_memories_and_its_turns_a_page_at_a_time(page, memory):
    said = [{"content": f"Shelf {number} is full.", "quote": f"shelf {number} is full"} for number in range(30)]
    made = converse(memory, 1, "codex", SHOP, "Stocktaking", said)
    first, second = page.get("/sessions/1").text, page.get("/sessions/1", **{"from": 51}).text

    assert re.findall(r'id="t(\d+)"', first + second) == [str(turn) for turn in range(1, 62)]
    assert "?from=51#" in first
    assert "?from=1#" in second
    assert "See all 30 memories" in first
    assert sorted(page.listed(session=made[0].session_id)) == [one.id for one in made]
