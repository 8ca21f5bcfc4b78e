import re

from openmem.storage.sources import Source
from tests.disk import files_holding
from tests.web.conftest import words_of
from tests.web.sample import API, SHOP, converse


def stored(memory, memory_id):
    return memory._store.memories.get(memory_id)


def test_deleting_asks_first_and_then_names_the_files_that_still_hold_the_words(page, memory, ids, home):
    transcript = home / "transcript.jsonl"
    transcript.touch()
    memory._store.sources.save(Source(str(transcript), "", "claude-code", "1", session=8))

    question = page.post("/delete", ids=[ids.new, ids.pinned], back="/")
    assert re.search(r"Delete 2 memories and words of \d turns for good\?", words_of(question.text))
    assert stored(memory, ids.new)

    answer = page.confirm(question)

    assert (answer.status_code, stored(memory, ids.new), stored(memory, ids.pinned)) == (200, None, None)
    assert f"<code>{transcript}</code>" in answer.text
    assert f"#{ids.old}</a>" in answer.text
    assert files_holding(home, "walnuts") == []
    assert "Deleted" not in page.words("/")


def test_the_question_lists_earlier_copies_and_words_in_other_sessions_and_changes_nothing(page, memory):
    said = [{"content": "The kiln runs on Tuesdays.", "quote": "the kiln runs on tuesdays"}]
    (copy,) = converse(memory, 3, "codex", SHOP, "First", said)
    (doomed,) = converse(memory, 1, "codex", SHOP, "Second", said, replaces=[copy])
    before = list(memory._store.db.iterdump())

    question = page.get("/delete", ids=doomed.id)

    assert list(memory._store.db.iterdump()) == before
    assert "Delete 2 memories and words of 2 turns for good?" in words_of(question.text)
    assert len(re.findall("<del>[^<]*the kiln runs on tuesdays", question.text)) == 2
    assert "Deleted 2 memories and words of 2 turns." in page.confirm(question).text


def test_one_turn_is_forgotten_with_the_memory_that_rests_on_it(page, memory, ids, home):
    turn = memory.get(ids.pinned).evidence[0].turn

    question = page.get("/delete", turn=turn)
    assert "The user is allergic to walnuts." in question.text
    page.confirm(question)

    assert files_holding(home, "walnuts") == []
    assert page.get(f"/turns/{turn}").status_code == 404


def test_a_projects_only_session_leaves_no_trace(page, memory, ids):
    converse(memory, 1, "codex", "/srv/code/divorce", "Notes", [{"content": "Files in May.", "quote": "files in May"}])
    sessions = memory.browse.totals().sessions

    page.confirm(page.get("/delete", session=9))

    assert [
        path for path in ("/", "/sessions", "/projects", "/context", "/add") if "divorce" in page.get(path).text
    ] == []
    assert page.get("/sessions/9").status_code == page.get("/project", project="/srv/code/divorce").status_code == 404
    assert memory.browse.totals().sessions == sessions - 1


def test_a_project_is_forgotten_whole_and_the_others_stay(page, memory, ids, home):
    others = memory.list(100, project=SHOP)

    question = page.get("/delete", project=API)
    assert "Delete ledger-api : 3 sessions" in words_of(question.text)
    page.confirm(question)

    assert files_holding(home, "PgBouncer") == []
    assert memory.list(100, project=SHOP) == others
