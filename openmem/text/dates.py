"""Dates as people type them."""

import re
from datetime import datetime

from dateutil import parser
from dateutil.relativedelta import relativedelta

from openmem.errors import OpenMemError

UNITS = {
    "min": "minutes", "minute": "minutes", "h": "hours", "hr": "hours", "hour": "hours", "d": "days", "day": "days",
    "w": "weeks", "wk": "weeks", "week": "weeks", "mo": "months", "month": "months", "y": "years", "yr": "years",
    "year": "years",
}  # fmt: skip
NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
           "nine": 9, "ten": 10, "eleven": 11, "twelve": 12}  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
SAME_AS = {"today": "this day", "yesterday": "last day", "now": "0 minutes", "this morning": "this day",
           "last night": "last day"}  # fmt: skip
Period = tuple[datetime, str]  # A moment in it, and its length.


def parse_when(text: str, end: bool, now: datetime | None = None) -> int:
    """Return the start of the period that `text` names in local time, or with `end` the first second after it."""
    now = now or datetime.now()
    phrase = " ".join(text.lower().split())
    try:
        moment, unit = _relative(SAME_AS.get(phrase, phrase), now) or _written(phrase, now)
        start = _start_of(moment, unit)
        return int((start + _length(unit, 1) if end else start).timestamp())
    except (ValueError, OverflowError):
        examples = "2026-03-01, March, monday, yesterday, 'last week', '3 days ago' or 3d"
        raise OpenMemError(f"{text[:60]!r} is not a date; write it like {examples}.") from None


def _relative(phrase: str, now: datetime) -> Period | None:
    which, _, name = phrase.rpartition(" ")
    if which in ("this", "last") and name in UNITS:
        return now - _length(UNITS[name], which == "last"), UNITS[name]
    weekdays = [number for number, weekday in enumerate(WEEKDAYS) if len(name) > 2 and weekday.startswith(name)]
    if which in ("", "this", "last") and weekdays:
        return now - _length("days", (now.weekday() - weekdays[0]) % 7 or 7 * (which == "last")), "days"
    ago = re.fullmatch(
        rf"(?:the )?(?:last |past )?(\d+|(?:{'|'.join(NUMBERS)}) |(?<=past )) ?([a-z]+?)s?(?: ago)?", phrase
    )
    if ago and (unit := UNITS.get(ago[2])):
        count = int(ago[1]) if ago[1].isdigit() else NUMBERS.get(ago[1].strip(), 1)
        return now - _length(unit, count), "minutes" if unit in ("minutes", "hours") else "days"
    return None


def _written(phrase: str, now: datetime) -> Period:
    numbers = re.match(r"(\d\d?)[/.-](\d\d?)\b", phrase)
    if numbers and int(numbers[1]) != int(numbers[2]) and max(map(int, numbers.groups())) <= 12:
        raise OpenMemError(f"In {phrase[:60]!r} either number could be the month; write it as YYYY-MM-DD.")
    if len(phrase) > 60 or (phrase.isdigit() and len(phrase) not in (4, 8)):
        raise ValueError
    # What comes out the same under two different defaults was written down.
    one, other = (
        parser.parse(phrase.removeprefix("last ").upper(), default=default)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3, 3, 3, 3))
    )
    fields = ("year", "month", "day", "hour", "minute", "second")
    given = [name for name in fields if getattr(one, name) == getattr(other, name)]
    if not given or given[0] in ("minute", "second"):
        raise ValueError
    moment = one.replace(**{name: getattr(now, name) for name in fields[: fields.index(given[0])]})
    unit = f"{given[-1]}s"
    latest = _start_of(now, unit) if phrase.startswith("last ") else now
    if given[0] == "month" and moment.replace(tzinfo=None) >= latest:
        moment -= _length("years", 1)
    return moment, unit


def _start_of(moment: datetime, unit: str) -> datetime:
    if unit == "weeks":
        return _start_of(moment - _length("days", moment.weekday()), "days")
    firsts = (1, 1, 1, 0, 0, 0)
    kept = ("years", "months", "days", "hours", "minutes", "seconds").index(unit) + 1
    year, month, day, hour, minute, second = (*moment.timetuple()[:kept], *firsts[kept:])
    return datetime(year, month, day, hour, minute, second, tzinfo=moment.tzinfo)


def _length(unit: str, count: int) -> relativedelta:
    return relativedelta(**{unit: count})  # type: ignore[arg-type]
