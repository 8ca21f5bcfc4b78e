from datetime import UTC, datetime

import pytest

from openmem.errors import OpenMemError
from openmem.text.dates import parse_when

NOW = datetime(2026, 5, 13, 15, 30)  # A Wednesday.


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("today", "2026-05-13", "2026-05-14"),
        (" Yesterday", "2026-05-12", "2026-05-13"),
        ("this morning", "2026-05-13", "2026-05-14"),
        ("last night", "2026-05-12", "2026-05-13"),
        ("this week", "2026-05-11", "2026-05-18"),
        ("last week", "2026-05-04", "2026-05-11"),
        ("last month", "2026-04-01", "2026-05-01"),
        ("last year", "2025-01-01", "2026-01-01"),
        ("3 days ago", "2026-05-10", "2026-05-11"),
        ("3d", "2026-05-10", "2026-05-11"),
        ("two weeks ago", "2026-04-29", "2026-04-30"),
        ("last 7 days", "2026-05-06", "2026-05-07"),
        ("past month", "2026-04-13", "2026-04-14"),
        ("2h", "2026-05-13 13:30", "2026-05-13 13:31"),
        ("monday", "2026-05-11", "2026-05-12"),
        ("wed", "2026-05-13", "2026-05-14"),
        ("last wednesday", "2026-05-06", "2026-05-07"),
        ("March", "2026-03-01", "2026-04-01"),
        ("may", "2026-05-01", "2026-06-01"),
        ("last may", "2025-05-01", "2025-06-01"),
        ("December 24", "2025-12-24", "2025-12-25"),
        ("2025", "2025-01-01", "2026-01-01"),
        ("2026-03", "2026-03-01", "2026-04-01"),
        ("2026-03-01", "2026-03-01", "2026-03-02"),
        ("2026-03-01 09:15", "2026-03-01 09:15", "2026-03-01 09:16"),
        ("25/02/2026", "2026-02-25", "2026-02-26"),
        ("02/02/2026", "2026-02-02", "2026-02-03"),
    ],
)
def test_a_period_has_a_start_and_an_end(text, start, end):
    found = [datetime.fromtimestamp(parse_when(text, is_end, NOW)) for is_end in (False, True)]
    assert found == [datetime.fromisoformat(start), datetime.fromisoformat(end)]


def test_a_time_zone_is_honoured():
    assert parse_when("2026-03-01T10:00:00+02:00", False) == datetime(2026, 3, 1, 8, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("text", ["01/02/2026", "1.2.26", "3/4"])
def test_an_ambiguous_date_is_refused_with_the_remedy(text):
    with pytest.raises(OpenMemError, match="YYYY-MM-DD"):
        parse_when(text, False)


@pytest.mark.parametrize(
    "text", ["", "soon", "7", "3m", "2026-13-45", "99999999999 days ago", "x" * 500, "next friday"]
)
def test_anything_else_is_refused_with_examples(text):
    with pytest.raises(OpenMemError, match="not a date"):
        parse_when(text, True)
