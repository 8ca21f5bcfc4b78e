import pytest

from openmem.memories.announcing import announces_change


@pytest.mark.parametrize(
    "words",
    [
        "invoices are typst now",
        "We’re no longer on the old cluster",
        "the freeze’s over",
        "we migrated to the new queue",
        "ab sofort nur noch Tabs",
        "日志改成 JSON 了",
    ],
)
def test_a_change_is_announced(words):
    assert announces_change(words)


@pytest.mark.parametrize(
    "words",
    ["now add the tests", "ok now commit it", "skip it for now", "you removed my comment", "it should be renamed"],
)
def test_the_next_step_or_a_complaint_is_not(words):
    assert not announces_change(words)
