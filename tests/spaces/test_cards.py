import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from openmem.errors import OpenMemError
from openmem.memories import validation
from openmem.spaces.cards import Card, parse, render

awkward = st.lists(st.sampled_from(["---", "\n", "a: b", '"', "'", "\\", "[", "]", "字", " ", "#", "<<<<<<< "])).map(
    "".join
)


@given(awkward, awkward, st.floats(0, 1), st.integers(0, 2**32))
def test_a_card_reads_back_as_it_was_written(content, label, importance, said_at):
    assume(content.strip() and label.strip("# \n"))
    tags, project = validation.valid_tags([f"x{label}"]), validation.valid_label(label, "project")
    card = Card(content.strip(), "fact", importance, project, tags, "agent", said_at, said_at, "f" * 32)
    assert parse(render(card).decode()) == card


@pytest.mark.parametrize("tags", ["[db, Ops]", "db, ops", "\n  - db\n  - ops", "['db', 'ops']", '["db", ops]'])
def test_a_header_may_be_written_by_hand(tags):
    text = f"\ufeff---\r\nCategory: Fact\r\ntags: {tags}\r\nsaid_at: 1970-01-02\r\nmood: good\r\n---\r\nText\r\n"
    assert parse(text) == Card("Text", "fact", tags=("db", "ops"), said_at=86400, is_full=False)


@pytest.mark.parametrize("line", ["importance: nan", "project: /home/ann", "said_at: soon", "category: gossip"])
def test_a_bad_field_is_named(line):
    with pytest.raises(OpenMemError, match=f"its {line.partition(':')[0]} must be"):
        parse(f"---\n{line}\n---\nText")


def test_the_latest_date_can_be_written_back():
    card = parse("---\nsaid_at: 9999-12-31T23:59:59-12:00\n---\nText")
    assert parse(render(card).decode()) == card
