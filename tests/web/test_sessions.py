import re

from openmem.models import Evidence, Turn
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


def test_a_session_without_a_title_is_listed_by_its_first_line(page, memory):
    converse(memory, 1, "codex", SHOP, "Untitled", [])
    memory._store.sessions.drop_title(1)

    assert titles(page) == ["Is there anything I should know before I start?"]


def test_a_session_shows_its_memories_and_its_turns_a_page_at_a_time(page, memory):
    said = [{"content": f"Shelf {number} is full.", "quote": f"shelf {number} is full"} for number in range(30)]
    made = converse(memory, 1, "codex", SHOP, "Stocktaking", said)
    first, second = page.get("/sessions/1").text, page.get("/sessions/1", turn=55).text

    assert re.findall(r'id="t(\d+)"', first + second) == [str(turn) for turn in range(1, 62)]
    assert "/sessions/1?page=2#" in first
    assert "/sessions/1?page=1#" in second
    assert "See all 30 memories" in first
    assert sorted(page.listed(session=1)) == [one.id for one in made]


def test_a_search_of_the_conversations_leads_to_the_turn(page, memory, ids):
    turn = memory.get(ids.pinned).evidence[0].turn

    assert re.findall(r'/turns/(\d+)"', page.get("/sessions", q="walnuts").text)[0] == str(turn)
    assert page.get(f"/turns/{turn}").location.endswith(f"/sessions/6?turn={turn}#t{turn}")
    assert "No conversation bears on that" in page.words("/sessions", q="walnuts", project=SHOP)


def test_a_fork_shows_the_turns_that_it_shares_and_their_memories(page, memory):
    (made,) = converse(memory, 1, "codex", SHOP, "Original", [{"content": "Uses uv.", "quote": "we use uv"}])
    store = memory._store
    fork = store.sessions.get(store.sessions.save(store.sessions.get(1)._replace(name="fork")))
    keys = [key for (key,) in store.db.execute("SELECT key FROM turns ORDER BY id")]
    store.turns.add(fork.id, [*zip(keys, store.turns.of_session(1), strict=True), (7, Turn("owner", "Go on", 2**31))])

    text = page.get("/sessions/2").text

    assert re.findall(r'id="t(\d+)"', text) == [str(turn.id) for turn in memory.sessions.read(fork)] == list("1234")
    assert page.listed("/sessions/2") == [made.id]
    assert "/sessions/2?turn=2#t2" in text


def test_a_sessions_memories_carry_its_own_quotes(page, memory):
    (made,) = converse(memory, 3, "codex", SHOP, "First", [{"content": "Uses uv.", "quote": "we use uv"}])
    memory._store.memories.add_evidence(made.id, Evidence("uv, as ever", 2**31, "extracted:ollama", "codex", "later"))

    assert "uv, as ever" in page.words("/")
    assert "uv, as ever" not in page.words("/sessions/1")


def test_a_long_turn_is_folded(page, memory):
    converse(memory, 1, "codex", SHOP, "A log", [{"content": "It failed.", "quote": "line\n" * 3000}])

    assert page.get("/sessions/1").text.count("<details><summary>All 3,001 lines") == 1


def test_a_project_shows_its_recent_work(page, memory, ids):
    (work,) = memory.recent(1, project=SHOP)

    assert "ledger-api 4 memories 3 sessions" in page.words("/projects").replace(" its folder is gone", "")
    assert f"Asked {work.asked}" in page.words("/project", project=SHOP)
