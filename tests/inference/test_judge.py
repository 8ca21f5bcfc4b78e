import pytest

from openmem.inference.judge import DOUBTFUL, SAME, SURE, Judge, Pair

JUDGE = Judge()


def judged(*texts):
    [judgement] = JUDGE.compare([Pair(*texts)])
    assert sum(judgement) == pytest.approx(1, abs=1e-4)
    return judgement


@pytest.mark.parametrize(
    "pair",
    [
        ("Invoices are rendered with WeasyPrint.", "we dropped weasyprint, invoices are typst now"),
        ("User lives in Bergen.", "I moved to Aarhus last month and live there now."),
        ("The batch size is 64.", "The batch size is 256."),
        ("日志存在 Loki 里。", "日志已经不存 Loki 了，现在改存 ClickHouse"),
    ],
)
def test_a_change_replaces(pair):
    judgement = judged(*pair)
    assert judgement.outdated >= SURE
    assert judgement.replaces > judgement.ends


def test_an_ending_names_nothing_new():
    judgement = judged("User takes fencing lessons.", "I quit fencing, you can forget about it")
    assert judgement.outdated >= SURE
    assert judgement.ends > judgement.replaces


def test_other_words_for_the_same_thing_are_the_same():
    assert judged("The user's cat is called Pickle.", "My cat's name is Pickle.").same >= SAME


@pytest.mark.parametrize(
    "pair",
    [
        ("The metrics port is 9102.", "we dropped weasyprint, invoices are typst now"),
        ("User lives in Bergen.", "My cousin moved to Aarhus last month."),
        ("User likes ramen.", "User likes dumplings."),
        ("Invoices are rendered with WeasyPrint.", "the invoice footer is cut off, can you fix it"),
    ],
)
def test_what_is_unrelated_or_only_on_the_same_topic_leaves_both(pair):
    judgement = judged(*pair)
    assert judgement.outdated < DOUBTFUL
    assert judgement.same < SAME


@pytest.mark.parametrize("text", ["", "\x00\ud800", "word " * 200_000], ids=["empty", "broken", "huge"])
def test_any_text_gets_a_judgement(text):
    assert judged("User likes ramen.", text).outdated < SURE
