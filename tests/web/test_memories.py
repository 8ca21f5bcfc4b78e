import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from openmem.search import browsing
from openmem.web import memories
from tests.web.sample import API, SHOP, converse, doubt, put

MARKUP = "\"'></textarea></pre><xss onx=1>{{7*7}}`<xss>`"


def test_the_list_holds_the_live_memories_newest_first_each_beside_its_quote(page, memory, ids):
    assert page.listed() == [found.id for found in memory.list(100, "recent")]
    assert ids.old not in page.listed()
    assert (
        "prefers uv to pip for Python projects. preference every agent #2 I always use uv, not pip claude-code"
        in page.words("/")
    )


def test_each_kind_can_be_shown_alone(page, memory, ids):
    faded = put(memory, "Went to the dentist", faded=True).id
    expected = {"pinned": ids.pinned, "agent": ids.by_agent, "space": ids.shared, "replaced": ids.old, "faded": faded}

    assert {kind: page.listed(show=kind) for kind in expected} == {kind: [one] for kind, one in expected.items()}
    assert set(page.listed(show="all")) == {*page.listed(), ids.old}


@pytest.mark.parametrize(
    "filters",
    [
        {"project": SHOP},
        {"project": "global"},
        {"category": "insight"},
        {"tag": "deploy"},
        {"host": "codex"},
        {"since": "5 days ago"},
        {"until": "30 days ago", "project": "storefront"},
    ],
)
def test_filters_mean_what_they_do_on_the_command_line(page, memory, ids, filters):
    assert (
        [] != page.listed(**filters) == [found.id for found in memory.list(100, "recent", **filters)] != page.listed()
    )


def test_search_puts_the_best_match_first_and_keeps_to_the_filters(page, ids):
    assert page.listed(q="staging database port")[0] == ids.new
    assert page.listed(q="staging database port", show="replaced") == [ids.old]
    assert page.listed(q="staging database port", project=SHOP) == []


def test_search_takes_an_id_or_the_start_of_a_word(page, ids):
    assert page.listed(q=f"#{ids.plain}") == [ids.plain]
    assert page.listed(q="Lisb") == page.listed(q="Lisbon") != []


def test_search_reaches_every_memory_with_the_words_however_it_ranks(page, memory, monkeypatch):
    monkeypatch.setattr(browsing, "BEST_MATCHES", 2)
    made = [put(memory, f"The kiln has shelf {number}", number, "agent").id for number in range(6)]

    assert sorted(page.listed(q="kiln", show="agent")) == made
    assert page.listed(q="kiln", order="recent") == made


@pytest.mark.parametrize("most_at_once", [10, 1000])
def test_pages_cover_every_memory_once(page, memory, monkeypatch, most_at_once):
    monkeypatch.setattr(memories, "MOST_AT_ONCE", most_at_once)
    with memory._writer.changing():
        made = [put(memory, f"Note {number}").id for number in range(120)]

    assert [found for number in (1, 2, 3) for found in page.listed(page=number)] == made[::-1]
    assert page.listed(page=10**30) == page.listed(page=3)
    assert ("Select all 120, on every page" in page.get("/").text) == (most_at_once > 120)


def test_a_memory_stands_beside_its_source_and_history(page, memory, ids):
    memory.update(ids.new, "Staging is on port 6543.")

    response, words = page.get(f"/memories/{ids.new}"), page.words(f"/memories/{ids.new}")

    assert "One thing: <mark>staging is on 6543 now, it goes through PgBouncer</mark> - then" in response.text
    assert "claude-code Extracted (ollama) Open the conversation" in words
    assert page.words("/").count("reworded") == 1
    assert "it read The staging database listens on port 6543, behind PgBouncer." in words
    assert "listens on port 5432." in words
    assert "Staging is on port 6543." in page.words(f"/memories/{ids.old}")


def test_an_agents_or_a_spaces_memory_is_marked_wherever_it_is_shown(page, memory, ids):
    with memory._writer.changing():
        for memory_id in (ids.old, ids.new):
            memory._store.memories.update(memory._store.memories.get(memory_id), source="agent:mcp", space="crew")

    for path, times in {
        "/": 1,
        f"/memories/{ids.old}": 2,
        f"/memories/{ids.new}": 2,
        "/activity": 2,
        "/sessions/1": 1,
    }.items():
        assert page.words(path).count("added by an agent from space crew") == times
    assert "from space crew" in page.post("/delete", ids=ids.new).text


def test_projects_of_one_name_are_told_apart(page, memory, home):
    for folder in ("work", "play"):
        put(memory, f"It is for {folder}", project=f"{home}/{folder}/api")

    assert "It is for play fact play/api" in page.words("/")


def test_stored_text_is_escaped_in_every_view(page, memory):
    said = [{"content": MARKUP, "quote": f"Say {MARKUP}"}]
    (old,) = converse(memory, 2, "codex", MARKUP, f"Old {MARKUP}", said)
    (new,) = converse(memory, 1, "codex", MARKUP, MARKUP, said, replaces=[old])
    memory.update(new.id, f"{MARKUP} again", tags=[MARKUP])
    doubt(memory, new, MARKUP)
    put(memory, "Plain", source=MARKUP, space=MARKUP, host=MARKUP, session_id=MARKUP)
    memory._store.runs.add(memory._store.runs.latest(1)[0]._replace(problem=MARKUP))
    paths = ["/", "/memories/1", "/memories/2", "/memories/3", "/activity", "/sessions", "/sessions/2", "/projects"]
    responses = [
        *map(page.get, paths),
        *(page.get(path, project=MARKUP) for path in ("/context", "/project", "/delete")),
        page.get("/review"),
        page.get("/add", content=MARKUP, place=MARKUP),
        page.get("/sessions", q=MARKUP),
        page.get("/health"),
        *(page.get("/", **{name: MARKUP}) for name in ("q", "tag", "category", "show", "since", "change")),
        page.post("/delete", ids=new.id, back=MARKUP),
        page.save(new.id, content=MARKUP, importance=MARKUP),
    ]

    for response in responses:
        assert "&lt;xss" in response.text
        assert "<xss" not in response.text


def test_looking_changes_nothing(page, memory, ids):
    before = memory._store.db.total_changes

    for path in (
        "/?q=staging",
        f"/memories/{ids.new}",
        "/activity",
        "/review",
        "/projects",
        f"/project?project={API}",
        "/sessions?q=staging",
        "/sessions/1",
        f"/context?project={API}",
    ):
        assert page.get(path).status_code == 200
    assert memory._store.db.total_changes == before


def test_a_bad_filter_is_explained_and_what_was_typed_stays(page, ids):
    response = page.get("/", q="staging", since="whenever")

    assert response.status_code == 400
    assert 'role="alert"' in response.text
    assert 'value="staging"' in response.text


@pytest.mark.parametrize(
    "path", ["/memories/99", f"/memories/{10**30}", "/sessions/99", f"/sessions/{10**30}", "/nowhere"]
)
def test_what_is_not_there_is_said_to_be_missing(page, path):
    assert page.get(path).status_code == 404


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    path=st.sampled_from(["/", "/sessions", "/sessions/1", "/context", "/review", "/delete", "/project", "/add"]),
    name=st.sampled_from(
        [
            "q",
            "show",
            "project",
            "category",
            "host",
            "tag",
            "since",
            "until",
            "order",
            "page",
            "turn",
            "change",
            "day",
            "session",
            "skipped",
            "only",
            "ids",
            "back",
        ]
    ),
    value=st.text(max_size=20)
    | st.sampled_from(["\x00", "*", '"', "NOT", "-1", "9" * 5000, "~nobody/x", "added", "1"]),
)
def test_no_argument_breaks_a_view(page, ids, path, name, value):
    assert page.get(path, **{name: value}).status_code in (200, 400, 404)
