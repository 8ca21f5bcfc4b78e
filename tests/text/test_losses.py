import pytest

from openmem.text.losses import split_by_loss, summary


@pytest.mark.parametrize(
    ("left", "pieces"),
    [
        ("", ["", "One. Two. One. Four.", ""]),
        ("One. [forgotten] One. Four.", ["One. ", "Two.", " One. Four."]),
        ("[forgotten]. Two. [forgotten].", ["", "One", ". Two. ", "One. Four", "."]),
    ],
)
def test_a_turn_is_split_into_what_stays_and_what_goes(left, pieces):
    assert split_by_loss("One. Two. One. Four.", left) == pieces


def test_the_summary_names_only_what_there_is():
    assert summary("ab", "abc", "a") == "1 session, 2 memories and words of 3 turns"
    assert (summary("a", "", ""), summary("", "", "")) == ("1 memory", "nothing")
