import time

import pytest

from openmem.job.report import Options
from openmem.job.runner import run_job
from openmem.job.state import Job
from openmem.models import DAY
from openmem.scope import Agent
from tests.disk import files_holding
from tests.transcripts import START, iso, write

ALLERGY = "I'm allergic to quince."


def test_the_text_leaves_every_file_of_ours_and_the_rest_of_the_turn_stays(mem, home):
    turns = [f"{ALLERGY} I live in Porto.", ("assistant", "Got it, no quince. The ferry leaves at noon.")]
    chat = write("claude-code", home, turns)
    for days in (1, 2):
        run_job(Job(mem._store, mem.settings, Options(), now=START + days * DAY))
    (memory,) = mem.search("quince")
    mem.update(memory.id, "Gets a rash from quince")
    assert len(files_holding(home / ".local", "quince")) >= 4

    forgotten = mem.delete(memory.id)

    assert files_holding(home / ".local", "quinc") == []
    assert forgotten.still_in == [str(chat.path)]
    assert "The ferry leaves at noon" in mem.recall("ferry")
    assert "Porto" in mem.get(mem.list()[0].id).evidence[0].quote
    assert mem._store.check() == []


def test_it_names_the_archive_rather_than_the_stub(mem, home):
    write("openclaw", home, [ALLERGY])
    write("openclaw", home, ["Hello"], START + DAY)
    mem.compress()

    assert mem.delete(1).still_in == list(map(str, (mem.settings.folder / "archive").rglob("*.zst")))


def test_no_old_transcript_brings_it_back_but_saying_it_again_does(mem, home):
    chat = write("codex", home, [ALLERGY])
    mem.compress()
    mem.delete(1)
    chat.path.rename(chat.path.with_name("rollout-moved.jsonl"))
    write("gemini-cli", home, [ALLERGY], START + DAY)

    mem.compress(force=True)

    assert (mem.list(history=True), mem.search("quince"), "quince" in mem.context()) == ([], [], False)
    write("claude-code", home, [ALLERGY], time.time() + 5)
    assert mem.compress(force=True).added == 1
    mem.delete(mem.list()[0].id)
    assert mem.add(ALLERGY).action == "added"


def test_deleting_a_correction_does_not_revive_what_was_wrong(mem):
    old = mem.add("The cache listens on port 7000").memory
    new = mem.add("The cache listens on port 7001").memory

    assert [memory.id for memory in mem.delete(new.id).left_in_history] == [old.id]
    assert mem.list() == []
    assert mem.update(old.id, revive=True).is_live


@pytest.mark.parametrize("is_read", [False, True])
def test_what_an_agent_added_and_deleted_mid_conversation_is_not_extracted_later(mem, home, is_read):
    write("codex", home, ["Hello"])
    mem.compress()
    turns = [
        "I take sertraline every morning for my mood. Remember that I live in Porto.",
        ("assistant", "Sertraline can upset sleep."),
    ]
    chat = write("codex", home, turns, time.time() - 60)
    if is_read:
        mem.index()
    agent = mem.seen_by(Agent(chat.folder))

    assert agent.delete(agent.add("User takes sertraline each morning").memory.id).still_in == [str(chat.path)]

    mem.compress(force=True)
    assert files_holding(home / ".local", "sertralin") == []
    assert len(mem.search("Porto")) == 1


def test_repeats_go_wherever_they_are_but_other_sentences_stay(mem, home):
    replies = [("assistant", "I will keep your quince allergy in mind whenever we plan a menu."), "Fine."]
    write(
        "codex",
        home,
        [ALLERGY, *replies, ("ran", "echo quince allergy >> notes"), ("assistant", "Pollen allergy peaks in May.")],
    )
    write("codex", home, ["Dessert?", ("assistant", "Since you are allergic to quince, no. Try figs.")], START + DAY)
    mem.compress()

    mem.delete(mem.search("quince")[0].id)

    assert files_holding(home / ".local", "quinc") == []
    assert ("Pollen" in mem.recall("pollen"), "Try figs" in mem.recall("figs")) == (True, True)


def test_a_copy_inside_a_chinese_sentence_goes(mem, home):
    write("codex", home, ["你好", ("assistant", "我记得你对芒果过敏所以换了菜单。")])
    mem.compress()
    mem.delete(mem.add("对芒果过敏").memory.id)
    assert files_holding(home / ".local", "芒果") == []


def test_deleting_in_one_scope_leaves_the_others_alone(mem, home):
    rule = "Never commit directly to main in this repo."
    for project in ("shop", "blog"):
        write("codex", home, [rule], folder=home / project)
    mem.compress()
    private = mem.seen_by(Agent("@openclaw/family"))

    private.delete(private.add(rule).memory.id)
    mem.delete(mem.list(project="shop")[0].id)

    write("codex", home, [rule], folder=home / "wiki")
    assert mem.compress().added == 1
    assert mem.get(mem.list(project="blog")[0].id).evidence[0].quote in rule
    assert "directly" in mem.recall("commit main", project="blog").splitlines()[-1]


def test_deleting_one_choice_does_not_bar_the_next(mem, home):
    def choose(first, second, days):
        offer = f"Which do you want?\n\n1. {first}\n2. {second}"
        write("codex", home, ["Options?", ("assistant", offer), "ok go with 1"], START + days * DAY)
        return len(mem.compress().outcomes)

    assert choose("PostgreSQL for the ledger", "Flat files for the ledger", 0) == 1
    mem.delete(1)
    assert choose("RabbitMQ for the queue", "Polling for the queue", 1) == 1


def test_earlier_wordings_and_twins_in_history_are_found_too(mem, home):
    mem.update(mem.add("The Zorblat clinic is on Elm Street").memory.id, "The clinic is on Elm Street")
    for port in (7000, 7001, 7000):
        last = mem.add(f"The cache listens on port {port}").memory

    mem.delete(last.id, *(memory.id for memory in mem.matching("zorblat")))

    assert [memory.content for memory in mem.list(history=True)] == ["The cache listens on port 7001"]
    assert files_holding(home / ".local", "zorblat") == []


def test_the_assistants_later_mention_of_one_telling_word_goes_too(mem, home):
    write("openclaw", home, ["Remember that I have epilepsy and cannot drive at night."])
    write(
        "openclaw",
        home,
        ["Any risks?", ("assistant", "You told me about your epilepsy. Night buses run hourly.")],
        START + DAY,
    )
    mem.compress(force=True, no_wipe=True)

    mem.delete(*(memory.id for memory in mem.matching("epilepsy")))

    assert files_holding(home / ".local", "epilep") == []
    assert "Night buses" in mem.recall("buses")


def test_a_preview_lists_just_what_would_go_and_changes_nothing(mem, home):
    write("codex", home, [ALLERGY, ("assistant", "No quince, then."), "Remember that the ferry leaves at noon."])
    mem.compress(force=True)
    turn = mem.get(mem.search("quince")[0].id).evidence[0].turn

    preview = mem.forget(turns=[turn], preview=True)

    assert (len(preview.memories), len(preview.turns), len(mem.list())) == (1, 2, 2)
    assert mem.forget(turns=[turn]) == preview
    assert (files_holding(home / ".local", "quinc"), len(mem.list())) == ([], 1)


def test_a_forgotten_project_leaves_no_name_and_does_not_come_back(mem, home):
    chat = write("codex", home, ["Remember that Zorblat pays monthly."], folder=home / "acme")
    write("codex", home, ["Remember that the ferry leaves at noon."], folder=home / "blog")
    mem.compress(force=True)
    mem.add("Zorblat's contact is away in June", project="acme")

    forgotten = mem.forget(project="acme")
    chat.path.rename(chat.path.with_name("rollout-moved.jsonl"))
    mem.compress(force=True)

    assert (len(forgotten.memories), len(forgotten.sessions)) == (2, 1)
    assert (files_holding(home / ".local", "zorblat"), list(mem.projects.names().values())) == ([], ["blog"])


def test_a_session_that_the_person_deletes_in_its_host_is_forgotten_but_not_one_that_is_cleared_away(mem, home):
    deleted, cleared = write("openclaw", home, [ALLERGY]), write("openclaw", home, ["I live in Porto."])
    mem.compress(force=True, no_wipe=True)
    deleted.path.rename(f"{deleted.path}.deleted.{iso(START + 60).replace(':', '-')}")
    cleared.path.unlink()

    mem.compress(force=True, no_wipe=True)

    assert (files_holding(home / ".local", "quinc"), len(mem.search("Porto"))) == ([], 1)


def test_a_preview_names_the_memory_that_only_loses_a_quote(mem, home):
    first, _ = (write("codex", home, ["Remember that the ferry leaves at noon."], START + day * DAY) for day in (0, 1))
    mem.compress(force=True)

    preview = mem.forget(sessions=[first.session], preview=True)

    assert (preview.memories, preview.requoted) == ([], mem.list())
    assert len(mem.list()) == 1
