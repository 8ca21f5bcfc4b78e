import pytest
from hypothesis import given
from hypothesis import strategies as st

from openmem.extraction.base import capped
from openmem.extraction.flagging import is_flagged
from openmem.extraction.verbatim import Verbatim, verbatim
from openmem.inference.picker import LIKELY, SURE
from tests.extraction.talk import Scripted, drafts, memories, stretch

OPTIONS = "A: Two ways:\n\n1. **A queue table** in Postgres\n2. Redis streams\n\nWhich?"
LETTERS = "A: **Option A:** poll every minute\n**Option B:** use webhooks"


@pytest.mark.parametrize(
    "said",
    [
        "I have type I diabetes",
        "I grew up in Salem, ME",
        "I love Tom Collins's",
        "wir nutzen im Frontend immer Svelte",
        "our reset links expire in 2 days",
        "my adviser is Prof. Quill",
    ],
)
def test_the_words_stay_as_they_were_said(said):
    assert memories(f"Hello there. {said}", **{said[-3:]: 1}) == [said]


def test_what_is_sure_is_injected_and_what_is_likely_is_suggested():
    found = drafts("We use tabs. We like tea. We had rain.", tabs=SURE, tea=LIKELY, rain=LIKELY / 2)
    assert [(draft.content, draft.importance > 0.2) for draft in found] == [
        ("We use tabs.", True),
        ("We like tea.", False),
    ]


@pytest.mark.parametrize(
    "said", ["no emojis in the log, ever", "from now on the log is JSON", "please never log tokens"]
)
def test_a_likely_sentence_is_sure_when_the_owner_says_that_it_lasts(said):
    assert [draft.is_sure for draft in drafts(said, log=LIKELY)] == [True]
    assert drafts(said) == []


def test_a_repeated_instruction_is_a_correction_and_a_repeated_complaint_is_not():
    assert [draft.importance for draft in drafts("how many times, no emojis", "I told you it's not working")] == [0.8]


def test_a_choice_from_a_list_is_only_suggested():
    offer = "A: 1. Commit now\n2. Keep sessions in Redis"
    assert [drafts(offer, answer)[0].is_sure for answer in "12"] == [False, False]


def test_a_lead_in_is_at_most_a_suggestion():
    assert [draft.is_sure for draft in drafts("Don't write handlers like this:", handlers=1)] == [False]


def test_a_question_or_a_bare_pointer_is_at_most_a_suggestion():
    assert [draft.is_sure for draft in drafts("Can't we use tabs?", "We never want that.", tabs=1, never=1)] == [
        False
    ] * 2
    assert memories("I'm vegan these days, what can I cook?", vegan=1) == ["I'm vegan these days"]


@pytest.mark.parametrize(
    "said",
    [
        "skip the linter for now",
        "why is the linter so slow?",
        "linter",
        "who wrote the linter",
        "is it wise to always run the linter",
        "no linter for me today",
        "lets play, I am the linter",
        "the linter always wins lol",
        "don't change anything yet, just explain the linter",
        "stop remembering the linter",
    ],
)
def test_passing_orders_questions_and_scraps_are_vetoed(said):
    assert memories(said, linter=1) == []


@pytest.mark.parametrize(
    ("offer", "answer", "option"),
    [
        (OPTIONS, "1", "A queue table in Postgres"),
        (OPTIONS, "let's do the second one", "Redis streams"),
        (LETTERS, "ok go with B", "use webhooks"),
        (LETTERS, "option a, it is simpler", "poll every minute"),
        ("A: We could (A) poll or (B) use webhooks.", "B please", "use webhooks"),
    ],
)
def test_a_choice_is_one_decision_that_names_the_option(offer, answer, option):
    [draft] = drafts(offer, answer, go=1, reach="work")
    assert (draft.content, draft.kind, draft.reach) == (f"{answer} (chosen: {option})", "decision", "project")


@pytest.mark.parametrize("answer", ["3", "a table is missing", "2 tests fail", "1, 2"])
def test_other_short_answers_choose_nothing(answer):
    assert memories(OPTIONS, answer) == []


def test_a_yes_comes_with_its_question_and_a_pronoun_with_its_sentence():
    assert memories("A: Done. Should we support Linux?", "no, only macOS", macOS=1) == [
        "no, only macOS (asked: Should we support Linux?)"
    ]
    both = "The importer is on tern. It has two cores."
    assert memories(both, cores=1) == memories(both, cores=1, tern=1) == [both]


def test_the_cap_keeps_the_best_and_never_cuts_corrections_or_requests():
    plain = [f"Service {number} is in Oslo." for number in range(9)]
    found = capped(
        drafts(
            "We like tea.", *plain, "no, I told you, use Bergen", "Remember that I row", tea=LIKELY, Oslo=1, Bergen=0
        )
    )
    assert [draft.content for draft in found] == [*plain[:8], "no, I told you, use Bergen", "I row"]


@pytest.mark.parametrize(
    ("said", "reach"),
    [
        ("Always answer briefly", "work"),
        ("Always answer briefly in this repo", "project"),
        ("Always answer my client Initech briefly", "project"),
        ("Always answer about the merger briefly. Keep that confidential", "project"),
        ("Always answer briefly, my daughter reads along", "life"),
        ("I'm allergic to a long answer", "life"),
        ("Always answer the health check", "work"),
    ],
)
def test_rules_keep_private_and_project_words_closer(said, reach):
    assert drafts(said, answer=1, reach="work")[0].reach == reach


@pytest.mark.parametrize(
    "said", ["Remember that my name is Dana", "Remember to always call me Dana", "Remember: reply in Dutch"]
)
def test_a_name_or_a_language_is_for_every_agent(said):
    assert [draft.reach for draft in drafts(said, reach="life")] == ["work"]


def test_a_sure_pick_in_a_chat_is_about_the_owners_life():
    writer, said = Verbatim("builtin", Scripted(fond=SURE)), stretch("I am fond of westerns")
    assert [writer.extract(said._replace(is_chat=is_chat))[0].reach for is_chat in (True, False)] == ["life", "project"]


def test_what_we_do_stays_in_the_project():
    assert drafts("Remember that we sketch on paper", reach="life")[0].reach == "project"


def test_the_heuristic_keeps_requests_and_plain_cues():
    said = ["Never commit to main.", "We use pnpm.", "Fix the build.", "never mind, go on", "Remember that I row."]
    found = verbatim("heuristic").extract(stretch(*said))
    assert [draft.content for draft in found] == ["Never commit to main.", "We use pnpm.", "I row."]


def test_the_heuristic_stands_in_where_the_runtime_is_missing(monkeypatch):
    monkeypatch.setattr("openmem.extraction.verbatim.is_available", lambda: False)
    assert verbatim.__wrapped__("builtin").name == "heuristic"


@pytest.mark.parametrize(
    ("prompt", "flagged"),
    [
        ("Zapamiętaj, że serwer to Tern", True),
        ("From now on, always run the linter before you commit.", True),
        ("Ticket #9: from now on, always run the linter before you commit.", False),
        ("ok", False),
    ],
)
def test_a_prompt_is_flagged_for_the_owners_own_lasting_words(prompt, flagged):
    assert is_flagged(prompt) == flagged


PIECES = ["remember that ", "no, ", "it ", "tabs", ". ", "? ", "\n", '"', "```", "1", "记住", "Thanks, Pat", ": ", "İ"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=3))
def test_any_memory_quotes_its_turn_and_holds_only_the_owners_words(lines):
    for draft in drafts(*lines, tabs=1):
        assert draft.quote in draft.turn.text
        assert draft.content in " ".join(draft.turn.text.split())


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("the depot opens at six, draft a rota", "the depot opens at six"),
        ("the depot opens at six; whats the first bus there", "the depot opens at six"),
        ("the depot opens at six, make it seven", None),
        ("the depot opens at six, write seven instead", None),
        ("when the depot is shut, write to the office", None),
        ("the depot opens at six, give me all times in UTC", None),
        ("we have talked enough, draft a rota for the depot", None),
    ],
)
def test_a_closing_errand_is_left_off_unless_it_is_part_of_the_point(said, kept):
    assert memories(said, depot=1, UTC=LIKELY) == [kept or said]
