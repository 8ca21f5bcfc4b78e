import pytest

from openmem.job.judging import judge_turns
from openmem.job.reading import read
from openmem.job.report import Options
from openmem.job.state import Job
from openmem.memories.reconciling import Statement
from openmem.models import DAY, Evidence
from tests.disk import files_holding
from tests.fake_judge import FakeJudge
from tests.transcripts import START, write

BUDGET, RAISED = "Keep the grocery budget at 400 a month, organic aside.", "raise the grocery budget to 475"
SUCCESSOR = f"{RAISED} (changed from: “{BUDGET}”)"
ANNOUNCED = "the grocery budget is 475 these days"


@pytest.fixture
def judge(monkeypatch):
    judge = FakeJudge(monkeypatch)
    judge.rules("400", "475", replaces=0.999)
    return judge


@pytest.fixture
def shop(home):
    (home / "shop/.git").mkdir(parents=True)
    return home / "shop"


def know(mem, text=BUDGET, at=START - DAY, project=None, is_life=True, importance=0.7, turn=None):
    said = Evidence(text, at, "extracted:builtin", turn=turn)
    with mem._writer.changing():
        return mem._writer.remember(Statement(text, "fact", importance, project, said, is_life=is_life)).memory


def judged(mem):
    """Read and judge, and extract nothing."""
    job = Job(mem._store, mem.settings, Options())
    read(job)
    judge_turns(job)
    return job.report


def live(mem):
    return [memory.content for memory in mem.matching() if memory.is_live]


def test_a_change_that_nobody_picked_becomes_the_memory_with_its_source(mem, home, judge):
    old = know(mem)
    chat = write("openclaw", home, [f"What a week. Please {RAISED}. Then find me a soup."])

    assert judged(mem).replaced == 1

    ((new, (evidence,), (replaced,), _),) = [mem.get(memory.id) for memory in mem.list()]
    assert (evidence.quote, evidence.session_id, replaced.id) == (f"Please {RAISED}.", chat.session, old.id)
    assert (new.content, new.importance, new.reach) == (f"Please {RAISED}. (changed from: “{BUDGET}”)", 0.7, "life")


@pytest.mark.parametrize(
    ("words", "keep", "importance", "sure", "effect"),
    [
        (ANNOUNCED, 0.0, 0.7, 0.85, "replaced"),
        (ANNOUNCED, 0.0, 0.7, 0.6, "doubted"),
        (RAISED, 0.6, 0.7, 0.985, "replaced"),
        (RAISED, 0.6, 0.7, 0.95, "doubted"),
        (RAISED, 0.3, 0.7, 0.999, "replaced"),
        (RAISED, 0.3, 0.7, 0.99, "doubted"),
        (RAISED, 0.2, 0.7, 0.6, "doubted"),
        (RAISED, 0.0, 0.7, 0.85, None),
        (ANNOUNCED, 0.9, 0.17, 0.95, "replaced"),
        (ANNOUNCED, 0.9, 0.17, 0.85, None),
        (RAISED, 0.9, 0.17, 0.999, "replaced"),
        (RAISED, 0.9, 0.17, 0.99, None),
    ],
)
def test_the_more_words_look_like_an_order_the_surer_the_judge_must_be(
    mem, home, shop, judge, words, keep, importance, sure, effect
):
    judge.rules("400", "475", replaces=sure)
    judge.keep = keep
    old = know(mem, project=str(shop), is_life=False, importance=importance)
    write("claude-code", home, [words], folder=shop)
    judged(mem)
    old = mem.get(old.id).memory
    assert ("replaced" if not old.is_live else "doubted" if old.doubt == words else None) == effect


@pytest.mark.parametrize(("sure", "keep", "is_replaced"), [(0.95, 0.6, False), (0.985, 0.0, True)])
def test_words_about_private_life_are_not_taken_for_an_order(mem, home, judge, sure, keep, is_replaced):
    judge.rules("400", "475", replaces=sure)
    judge.keep = keep
    know(mem)
    write("openclaw", home, [RAISED])
    judged(mem)
    assert [(m.content, m.doubt) for m in mem.list()] == [(SUCCESSOR, None) if is_replaced else (BUDGET, RAISED)]


def test_the_sentence_that_announces_a_change_is_kept_with_it(mem, home, judge):
    know(mem)
    write("openclaw", home, [f"Lovely day. Prices have changed. Please {RAISED}."])
    judged(mem)
    assert live(mem) == [f"Prices have changed. Please {RAISED}. (changed from: “{BUDGET}”)"]


def test_a_correction_with_no_word_in_common_meets_what_was_said_last(mem, home, judge):
    judge.rules("apples", "pears", replaces=0.99)
    know(mem, "allergic to apples")
    write("openclaw", home, ["sorry, I meant pears"])
    judged(mem)
    assert live(mem) == ["sorry, I meant pears (changed from: “allergic to apples”)"]


def test_a_reply_meets_the_memory_that_the_assistant_just_acted_on(mem, home, judge):
    judge.rules("oboe", "cello", replaces=0.99)
    for days, text in enumerate(["I keep bees.", "I cycle to work.", "I collect stamps.", "I play the oboe."], 1):
        know(mem, text, START - days * DAY)
    write("openclaw", home, ["plan my week", ("assistant", "Monday has oboe practice."), "it's the cello these days"])

    assert judged(mem).replaced == 1
    assert "I play the oboe." not in live(mem)


@pytest.mark.parametrize(("words", "pairs"), [("water the garden", 3), ("we no longer water the garden", 8)])
def test_an_announcement_is_judged_against_more_memories(mem, home, judge, words, pairs):
    for plant in ["rose", "tulip", "daisy", "fern", "ivy", "moss", "lily", "iris", "poppy", "aster"]:
        know(mem, f"Water the {plant} in the garden.")
    judge.asked.clear()
    write("openclaw", home, [words])
    judged(mem)
    assert len(judge.asked) == pairs


@pytest.mark.parametrize("sure", [0.6, 0.95])
def test_words_that_change_one_memory_leave_an_unrelated_one_alone(mem, home, judge, sure):
    judge.rules("oboe", "475", replaces=sure)
    know(mem)
    oboe = know(mem, "I play the oboe.")
    write("openclaw", home, [f"{RAISED} now"])

    assert judged(mem).replaced == 1
    assert oboe in mem.list()


def test_of_two_near_memories_only_the_likelier_is_replaced(mem, home, judge):
    judge.rules("wine", "475", replaces=0.95)
    wine = know(mem, "The wine budget is small.")
    know(mem)
    write("openclaw", home, [ANNOUNCED])

    assert judged(mem).replaced == 1
    assert wine in mem.list()


@pytest.mark.parametrize(("sure", "is_replaced"), [(0.95, False), (0.99, True)])
def test_among_several_memories_the_judge_must_be_surer(mem, home, judge, sure, is_replaced):
    judge.rules("oboe", "cello", replaces=sure)
    know(mem, "I keep bees.")
    know(mem, "I play the oboe.")
    write("openclaw", home, ["it's the cello these days"])
    judged(mem)
    assert ("I play the oboe." not in live(mem)) == is_replaced


def test_words_that_seem_to_end_many_unrelated_memories_end_none(mem, home, judge):
    judge.rules("I ", "no longer", ends=0.99)
    known = [know(mem, f"I {habit} in the morning before work.") for habit in ("swim", "knit", "pray")]
    write("openclaw", home, ["no longer doing that one each morning"])
    judged(mem)

    assert len([pair for pair in judge.asked if "no longer" in pair.later]) == len(known)
    assert set(mem.list()) == set(known)


@pytest.mark.parametrize(("first", "is_replaced"), [(BUDGET, True), (f"{BUDGET} {'Then plan our meals. ' * 4}", False)])
def test_a_slip_in_the_previous_turn_is_corrected_whatever_the_judge_thinks(mem, home, judge, first, is_replaced):
    write("openclaw", home, [first, ("assistant", "Noted."), "No, sorry, I misspoke: 410."])
    know(mem, at=START, turn=1)
    judged(mem)
    assert (BUDGET not in live(mem)) == is_replaced


@pytest.mark.parametrize("reply", ["Thanks.", "No, thanks.", "From now on, give times in 24 hours."])
def test_a_reply_to_a_line_that_repeats_a_memory_does_not_end_it(mem, home, reply):
    allergy = know(mem, "I'm allergic to peanuts.")
    write("openclaw", home, ["book a table", ("assistant", "Booked, with a note about the allergy."), reply])
    judged(mem)
    assert mem.list() == [allergy]


def test_nothing_is_judged_twice(mem, home, judge, monkeypatch):
    know(mem)
    write("openclaw", home, ["is the grocery budget enough?"])
    judged(mem)
    assert judge.asked

    again = FakeJudge(monkeypatch)
    judged(mem)
    assert again.asked == []


def test_a_memory_that_arrives_late_meets_the_later_turns_but_not_the_earlier(mem, home, judge):
    write("openclaw", home, [RAISED])
    judged(mem)

    know(mem, "The garden budget is 400.", at=START + DAY)
    know(mem)
    judged(mem)

    assert live(mem) == ["The garden budget is 400.", SUCCESSOR]


def test_changes_follow_each_other_in_the_order_said(mem, home, judge):
    judge.rules("475", "520", replaces=0.99)
    know(mem)
    write("openclaw", home, ["the budget is 520 now"], START + DAY)
    write("openclaw", home, [RAISED])

    judged(mem)

    assert live(mem) == [f"the budget is 520 now (changed from: “{BUDGET}”)"]


def test_the_picked_memory_of_the_same_words_is_the_successor(mem, home, judge):
    write("openclaw", home, [RAISED])
    judged(mem)
    judge.rules("400", "475")
    picked = know(mem, RAISED, START, importance=0.2, turn=1)
    know(mem)
    judge.rules("400", "475", replaces=0.99)
    mem._store.db.execute("UPDATE turns SET text = 'ok, ' || text")

    judged(mem)

    assert [(memory.id, memory.content, memory.importance) for memory in mem.list()] == [(picked.id, SUCCESSOR, 0.7)]


@pytest.mark.parametrize("ruling", [{"replaces": 0.99}, {"ends": 0.99}, {"replaces": 0.92}])
def test_a_rewind_takes_a_change_an_ending_or_a_doubt_back(mem, home, judge, ruling):
    judge.rules("400", "475", **ruling)
    know(mem)
    chat = write("openclaw", home, ["hello", ("assistant", "Hi."), RAISED])
    judged(mem)
    assert [(memory.content, memory.doubt) for memory in mem.list()] != [(BUDGET, None)]

    chat.rewind(2)
    chat.append(["thanks"])
    judged(mem)

    assert [(memory.content, memory.doubt) for memory in mem.list()] == [(BUDGET, None)]


def test_an_ending_only_retires_and_keeps_its_words(mem, home, judge):
    judge.rules("400", "forget", ends=0.99)
    know(mem)
    write("openclaw", home, ["forget what i said about the grocery budget"])

    judged(mem)

    assert [(m.is_live, m.doubt) for m in mem.matching()] == [(False, "forget what i said about the grocery budget")]


@pytest.mark.parametrize(
    ("fields", "words"),
    [({"importance": 0.95}, RAISED), ({}, f"{RAISED} just this once"), ({}, f"maybe {RAISED}"), ({}, f"{RAISED} too")],
)
def test_a_pinned_memory_a_one_off_an_idea_or_an_addition_only_raises_a_doubt(mem, home, judge, fields, words):
    know(mem, **fields)
    write("openclaw", home, [words])

    judged(mem)

    assert [(memory.content, memory.doubt, memory.doubted_at) for memory in mem.list()] == [(BUDGET, words, START)]


def test_what_the_person_revived_stays(mem, home, judge):
    old = know(mem)
    write("openclaw", home, [RAISED])
    judged(mem)
    mem.update(old.id, revive=True)
    mem._store.db.execute("UPDATE sessions SET judged_turn = 0, judged_memory = 0")

    judged(mem)

    assert BUDGET in live(mem)


def test_pasted_text_and_the_assistants_words_change_nothing(mem, home, judge):
    know(mem)
    write("openclaw", home, [f"what does this mean?\n```\n{RAISED}\n```", ("assistant", RAISED)])
    judged(mem)
    assert [(memory.content, memory.doubt) for memory in mem.list()] == [(BUDGET, None)]


def test_deleting_the_old_memory_takes_its_words_out_of_the_new(mem, home, judge):
    old = know(mem)
    write("openclaw", home, [RAISED])
    judged(mem)

    mem.delete(old.id)

    assert live(mem) == [RAISED]
    assert not files_holding(mem.settings.folder, "organic")


@pytest.mark.parametrize("place", [{"is_life": True}, {"project": "/srv/blog", "is_life": False}])
def test_a_coding_session_changes_neither_private_life_nor_another_project(mem, home, shop, judge, place):
    know(mem, **place)
    write("claude-code", home, [RAISED], folder=shop)
    judged(mem)
    assert (live(mem), judge.asked) == ([BUDGET], [])


@pytest.mark.parametrize(
    ("words", "reach", "left"),
    [(RAISED, "work", SUCCESSOR), (RAISED, "project", BUDGET), (f"{RAISED} in this repo", "work", BUDGET)],
)
def test_a_rule_of_all_agents_is_changed_only_by_words_for_all_agents(mem, home, shop, judge, words, reach, left):
    judge.reach = reach
    know(mem, is_life=False)
    write("claude-code", home, [words], folder=shop)

    judged(mem)

    assert [(memory.content, memory.project, memory.doubt) for memory in mem.list()] == [(left, None, None)]


def test_from_here_on_is_a_time_and_not_a_place(mem, home, shop, judge):
    judge.reach = "work"
    know(mem, is_life=False)
    write("claude-code", home, [f"{RAISED} from here on"], folder=shop)
    judged(mem)
    assert BUDGET not in live(mem)


@pytest.mark.parametrize(
    ("first", "later", "is_outdated"),
    [
        ("we use black for formatting", "we dropped black, its ruff format now", True),
        ("remember that deploys are on tuesdays", "forget what i said about tuesdays, we deploy whenever now", True),
        ("im on sertraline 50mg now", "im off the sertraline since last week", True),
        ("Mira works on Project Atlas", "Mira was reassigned from Project Atlas to Project Borealis", True),
        ("I live in Brooklyn", "I live in New York", False),
        ("we support Node 18", "we support Node 20", False),
    ],
)
def test_the_real_judge(mem, home, first, later, is_outdated):
    know(mem, first)
    write("openclaw", home, [later])
    judged(mem)
    assert (first not in live(mem)) == is_outdated
