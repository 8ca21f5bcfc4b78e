import pytest

from openmem.text.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["My dentist is Dr. Okafor.", "book her, e.g. on Monday!", "ok"],
        ["no.", "we run 3.11 from src/app.py.", 'He said "stop."', "Why?"],
        ["Flat no. 4 is ours...", "still"],
    ],
)
def test_only_the_end_of_a_sentence_ends_one(expected):
    assert sentences(" ".join(expected)) == expected


def test_lines_bullets_and_full_width_stops():
    assert sentences("rules:\n\n 1. lint first\n- 不要推送。先测试！\n") == [
        "rules:",
        "lint first",
        "不要推送。",
        "先测试！",
    ]
