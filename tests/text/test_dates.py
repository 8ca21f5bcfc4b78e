from datetime import UTC, datetime

import pytest

from openmem.errors import OpenMemError
from openmem.text.dates import dates_in, parse_expiry, parse_when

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


@pytest.mark.parametrize("text", ["", "soon", "7", "3m", "2026-13-45", "99999999999 days ago", "x" * 500, "next"])
def test_anything_else_is_refused_with_examples(text):
    with pytest.raises(OpenMemError, match="not a date"):
        parse_when(text, True)


@pytest.mark.parametrize(
    ("text", "last_day"),
    [
        ("tomorrow", "2026-05-14"),
        ("friday", "2026-05-15"),
        ("wednesday", "2026-05-13"),
        ("next wednesday", "2026-05-20"),
        ("in 3 weeks", "2026-06-03"),
        ("30d", "2026-06-12"),
        ("two days from now", "2026-05-15"),
        ("jan 2", "2027-01-02"),
        ("May 13th", "2026-05-13"),
        ("until the end of June", "2026-06-30"),
        ("next may", "2027-05-31"),
        ("this weekend", "2026-05-17"),
        ("next week", "2026-05-24"),
        ("2026-03-01", "2026-03-01"),
        ("3 days ago", "2026-05-10"),
    ],
)
def test_an_expiry_is_the_end_of_the_coming_period(text, last_day):
    assert str(datetime.fromtimestamp(parse_expiry(text, NOW) - 1)) == f"{last_day} 23:59:59"


@pytest.mark.parametrize(
    ("text", "ahead", "found"),
    [
        ("optician on Feb 9, then lunch", True, {"Feb 9": "2027-02-09"}),
        ("the 3rd of June or next Friday", True, {"3rd of June": "2026-06-03", "next Friday": "2026-05-15"}),
        ("what did we do Friday, or in March?", False, {"Friday": "2026-05-08", "March": "2026-03-01"}),
        ("on 8 May, 2023", False, {"8 May, 2023": "2023-05-08"}),
        ("the day after tomorrow", False, {"day after tomorrow": "2026-05-15"}),
        ("我昨天订了6月2日的票", True, {"昨天": "2026-05-12", "6月2日": "2026-06-02"}),
        ("April thinks this may help every Friday, on Mondays and in the last week of a sprint", True, {}),
        ("build 2026-13-45 of 2026-03-05", True, {"2026-03-05": "2026-03-05"}),
    ],
)
def test_dates_are_found_inside_a_text(text, ahead, found):
    mentions = dates_in(text, NOW.timestamp(), ahead)
    assert {text[start:end]: f"{datetime.fromtimestamp(since):%F}" for start, end, since, _ in mentions} == found


@pytest.mark.parametrize("text", ["away June 3-5", "away 3 to 5 June 2026"])
def test_a_range_of_days_is_one_date(text):
    ((_, _, since, until),) = dates_in(text, NOW.timestamp(), ahead=True)
    assert (since, until) == (datetime(2026, 6, 3).timestamp(), datetime(2026, 6, 6).timestamp())
