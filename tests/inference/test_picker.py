import pytest

from openmem.extraction.base import KINDS
from openmem.inference.picker import (
    FLAGGED,
    LIKELY,
    READ_CHARS,
    SURE,
    UNREAD,
    Picker,
    Prompt,
    passages,
    pick_from,
)
from openmem.text.sentences import spans

PICKER = Picker()
ROUNDING = 0.05  # Processors round differently, which moves a score a little.


def picks(text):
    return PICKER.score([Prompt(text, spans(text))])[0]


@pytest.mark.parametrize(
    ("sentence", "category", "reach"),
    [
        ("In this repo every migration must come with a rollback script.", "preference", "project"),
        ("Always give me short answers without any preamble.", "preference", "work"),
        ("My daughter is allergic to cashews.", "fact", "life"),
        ("We decided on DuckDB for the reports because it needs no server.", "insight", "project"),
        ("以后回答我的时候都先说结论。", "preference", "work"),
    ],
)
def test_what_will_last_is_sure_and_has_its_category_and_reach(sentence, category, reach):
    [pick] = picks(sentence)
    assert pick.keep >= SURE - ROUNDING
    assert (KINDS[pick.kind][0], pick.reach) == (category, reach)


@pytest.mark.parametrize(
    "sentence",
    ["run it again and show me the output", "thanks, that worked", "why is the sky blue at noon?", "再跑一遍试试"],
)
def test_what_passes_is_neither_suggested_nor_flagged(sentence):
    [pick] = picks(sentence)
    assert pick.keep < min(LIKELY, FLAGGED) + ROUNDING


def test_each_sentence_of_a_turn_has_its_own_score():
    order, rule, thanks = picks("Fix the typo in the footer. And never force-push in this repo. Thanks!")
    assert rule.keep >= SURE
    assert max(order.keep, thanks.keep) < rule.keep / 2


def test_turns_without_sentences_keep_their_place():
    empty, blank, rule = PICKER.score([Prompt("", []), Prompt(" ", [(0, 1)]), Prompt("Always use uv.", [(0, 14)])])
    assert (len(empty), len(blank), rule) == (0, 1, picks("Always use uv."))


def test_only_the_ends_of_a_huge_turn_are_read():
    text = "The row was copied to the archive table.\n" * 20_000 + "Remember that we never deploy on Fridays."
    turn = Prompt(text, spans(text))
    assert sum(len(passage.tokens) for passage in passages(PICKER._encoder.tokenizer, turn)) < READ_CHARS
    [scored] = PICKER.score([turn])
    assert (len(scored), scored[10_000]) == (20_001, UNREAD)
    assert scored[-1].keep >= LIKELY


def test_a_huge_sentence_is_read_by_its_start():
    text = "x" * 1_000_000
    [passage] = passages(PICKER._encoder.tokenizer, Prompt(text, [(0, len(text))]))
    assert len(passage.tokens) < 160


@pytest.mark.parametrize(
    ("reaches", "reach"),
    [
        ([0.4, 0.6, 0.0], "project"),
        ([0.1, 0.9, 0.0], "work"),
        ([0.4, 0.0, 0.6], "project"),
        ([0.1, 0.5, 0.4], "project"),
        ([0.1, 0.1, 0.8], "life"),
    ],
)
def test_a_pick_leaves_its_project_only_when_that_is_clear(reaches, reach):
    assert pick_from([0, 0, 1, 1, 0, 0, 0, *reaches]).reach == reach
