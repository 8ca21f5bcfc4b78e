import time

import pytest

from openmem.memories import comparing
from openmem.memories.reconciling import Statement, are_same
from openmem.models import DAY, Evidence
from openmem.scope import CHATS, Agent
from tests.fake_judge import FakeJudge

SHOP, BLOG = "/srv/shop", "/srv/blog"
YARN, PNPM = "Install packages with yarn.", "Install packages with pnpm."


@pytest.fixture
def judge(monkeypatch):
    judge = FakeJudge(monkeypatch)
    judge.rules("yarn", "pnpm", replaces=0.99)
    return judge


def say(mem, text, at, project=SHOP, heard_in=SHOP, importance=0.5, source="extracted:builtin", replaces=(), **fields):
    evidence = Evidence(fields.pop("quote", text), at, source, "codex", f"session-{at}")
    category = fields.pop("category", "fact")
    statement = Statement(text, category, importance, project, evidence, heard_by=Agent(heard_in), **fields)
    with mem._writer.changing([statement]):
        return mem._writer.remember(statement, replaces)


def live(mem):
    return sorted(memory.content for memory in mem.matching() if memory.is_live)


def now(mem, memory):
    return mem._store.memories.get(memory.id)


@pytest.mark.parametrize("order", [1, -1])
def test_the_later_statement_wins_whichever_is_read_first(mem, judge, order):
    for text, at in [(YARN, 100), (PNPM, 200)][::order]:
        say(mem, text, at)
    assert live(mem) == [PNPM]


def test_the_judge_runs_before_the_lock_is_taken(mem, judge):
    is_locked = []
    judge.on_compare = lambda: is_locked.append(mem._store.db.in_transaction)
    say(mem, YARN, 100)
    say(mem, PNPM, 200)
    assert is_locked == [False]


def test_without_a_neighbour_the_judge_is_not_asked(mem, judge):
    say(mem, YARN, 100)
    say(mem, "The office closes at six.", 200)
    assert judge.asked == []


def test_in_doubt_both_stay_until_the_earlier_is_said_again(mem, judge):
    judge.rules("yarn", "pnpm", replaces=0.6)
    old = say(mem, YARN, 100).memory

    (doubted,) = say(mem, PNPM, 200).doubted

    assert (doubted.id, doubted.doubt, doubted.doubted_at, live(mem)) == (old.id, PNPM, 200, [PNPM, YARN])
    assert say(mem, YARN, 300).memory.doubt is None


def test_a_doubt_goes_with_the_memory_that_raised_it(mem, judge):
    judge.rules("yarn", "pnpm", replaces=0.6)
    old = say(mem, YARN, 100).memory
    mem.delete(say(mem, PNPM, 200).memory.id)
    assert now(mem, old).doubt is None


@pytest.mark.parametrize("weak", [{"importance": 0.2}, {"source": "agent"}])
@pytest.mark.parametrize(("sure", "left"), [(0.92, [PNPM, YARN]), (0.999, [PNPM])])
def test_a_suggestion_or_an_agents_add_needs_strong_grounds(mem, judge, weak, sure, left):
    judge.rules("yarn", "pnpm", replaces=sure)
    say(mem, YARN, 100)
    say(mem, PNPM, 200, **weak)
    assert live(mem) == left


def test_a_faint_suggestion_changes_not_even_another(mem, judge):
    judge.rules("step", "step", replaces=1)
    say(mem, "start on step 4", 100, importance=0.13)
    say(mem, "start on step 5", 200, importance=0.13)
    assert live(mem) == ["start on step 4", "start on step 5"]


def test_a_suggestion_said_again_in_another_session_is_promoted(mem, judge):
    say(mem, YARN, 100, importance=0.2)
    assert say(mem, YARN, 100, importance=0.2).memory.is_suggestion
    assert not say(mem, YARN, 200, importance=0.2).memory.is_suggestion


@pytest.mark.parametrize(("first", "again"), [(0.12, 0.14), (0.17, 0.17), (0.1, 0.2)])
def test_a_faint_or_turned_down_suggestion_is_not_promoted(mem, judge, first, again):
    say(mem, YARN, 100, importance=first)
    assert say(mem, YARN, 200, importance=again).memory.is_suggestion


def test_a_named_memory_is_replaced_whatever_the_judge_thinks(mem, judge):
    old = say(mem, YARN, 100).memory
    say(mem, "Bun installs everything.", 200, source="agent", replaces=[old])
    assert not now(mem, old).is_live


@pytest.mark.parametrize("guarded", [{"importance": 0.95}, {"source": "manual"}, {"project": BLOG, "heard_in": BLOG}])
def test_an_agent_can_only_doubt_what_is_pinned_hand_written_or_another_projects(mem, judge, guarded):
    old = say(mem, YARN, 100, **guarded).memory

    outcome = say(mem, PNPM, 200, source="agent", replaces=[old])

    assert (outcome.replaced, [memory.id for memory in outcome.doubted]) == ((), [old.id])
    assert ("pnpm" in now(mem, old).doubt) == (old.project == SHOP)
    with mem._writer.changing():
        assert mem._writer.settle(now(mem, old), "later").id == outcome.memory.id


def test_an_agent_that_repeats_a_hand_written_memory_changes_nothing(mem, judge):
    old = say(mem, YARN, 100, source="manual", importance=0.3).memory
    assert say(mem, YARN, 200, source="agent", importance=0.8, tags=("npm",)).memory == old


def test_an_exception_in_one_project_leaves_a_global_rule_as_it_is(mem, judge):
    rule = say(mem, YARN, 100, project=None).memory
    say(mem, PNPM, 200)
    assert now(mem, rule) == rule


@pytest.mark.parametrize("elsewhere", [{"project": BLOG}, {"project": None, "is_life": True}])
def test_what_the_hearer_could_not_see_is_not_compared(mem, judge, elsewhere):
    say(mem, YARN, 100, heard_in=CHATS, **elsewhere)
    say(mem, PNPM, 200, project=None)
    assert (live(mem), judge.asked) == ([PNPM, YARN], [])


def test_a_quote_with_more_in_it_does_not_join_a_wider_memory(mem, judge):
    rule = say(mem, YARN, 100, project=None).memory
    assert say(mem, YARN, 200).memory.id == rule.id
    assert say(mem, YARN, 300, quote="for the Norda takeover, install packages with yarn").memory.id != rule.id


def test_packages_of_a_monorepo_neither_replace_nor_merge(mem, judge):
    for text, folder in (YARN, "web"), (PNPM, "api"), (YARN, "docs"):
        say(mem, text, 100, folder=folder)
    assert live(mem) == [PNPM, YARN, YARN]


@pytest.mark.parametrize(("heard_in", "places"), [(SHOP, [SHOP]), (BLOG, [SHOP, BLOG])])
def test_what_the_person_placed_gets_no_wider_copy(mem, judge, heard_in, places):
    with mem._writer.changing():
        mem._writer.edit(say(mem, YARN, 100, project=None).memory, project=SHOP, is_placed=True)
    say(mem, YARN, int(time.time()) + 9, project=None, heard_in=heard_in)
    assert [memory.project for memory in mem.matching()] == places


def test_a_rejected_memory_returns_only_on_request(mem, judge):
    with mem._writer.changing():
        mem._writer.withdraw(mem._writer.amend(say(mem, YARN, 100).memory, rejected_at=150))
    for source in "extracted:builtin", "agent":
        say(mem, YARN, 200, source=source)
    assert live(mem) == []
    say(mem, YARN, 300, is_requested=True)
    assert live(mem) == [YARN]


def test_a_name_or_a_number_is_never_merged_away(mem, judge):
    judge.rules("", "", same=1)
    texts = ["The retro is in room 4 with Ida.", "The retro is in room 4 with Omar.", "Retro: room 9, with Ida."]
    for text in [*texts, "Ida's retro takes place in room 4."]:
        say(mem, text, 100)
    assert live(mem) == sorted(texts)


@pytest.mark.parametrize(
    ("earlier", "later", "left"),
    [
        ("The cache listens on port 7000", "the cache listens on port 7001.", 1),
        ("I live in Turku", "User lives in Turku.", 1),
        ("We support Node 18", "We support Node 20", 2),
        ("Room 4 has a projector", "Room 5 has a projector", 2),
        (YARN, PNPM, 2),
    ],
)
def test_without_the_judge_only_the_same_words_merge_and_only_a_number_replaces(mem, monkeypatch, earlier, later, left):
    monkeypatch.setattr(comparing, "is_available", lambda: False)
    say(mem, earlier, 100)
    say(mem, later, 200)
    assert len(live(mem)) == left


@pytest.mark.parametrize(
    "texts", [("User is a doctor", "User has a doctor"), ("needs node >= 20", "needs node < 20"), ("-5 C", "5 C")]
)
def test_small_words_and_signs_tell_statements_apart(texts):
    assert not are_same(*texts)


DECEMBER_20 = int(time.mktime((2026, 12, 20, 12, 0, 0, 0, 0, -1)))


@pytest.mark.parametrize(
    ("text", "category", "days"),
    [
        ("dentist on jan 2", "fact", 14),
        ("Flight to Oslo is booked for 2026-12-27", "general", 8),
        ("off work from dec 22 until jan 3", "fact", 15),
        ("the plumber comes tomorrow", "event", 2),
        ("Ida's birthday is on jan 2", "fact", None),
        ("we switched to uv on dec 3", "fact", None),
        ("new office from jan 2", "fact", None),
        ("our refresh tokens expire in 7 days", "fact", None),
        ("the retro is on friday", "fact", None),
        ("never deploy on dec 24", "preference", None),
    ],
)
def test_something_on_a_coming_date_expires_when_that_day_ends(mem, judge, text, category, days):
    expires_at = say(mem, text, DECEMBER_20, category=category).memory.expires_at
    assert expires_at == (days and DECEMBER_20 + days * DAY - DAY // 2)
