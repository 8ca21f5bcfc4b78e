"""Dates as people type them, alone or inside a text. All are in local time."""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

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
STEPS = {"last": -1, "this": 0, "next": 1}
_NAMES = {
    "2 days ago": "day before yesterday|vorgestern|avant-hier|anteayer|позавчера|前天",
    "last day": "yesterday|last night|gestern|ayer|ontem|ieri|вчера|昨天|昨日|昨晚",
    "this day": "today|tonight|this morning|this afternoon|this evening|heute|aujourd'hui|hoy|hoje|oggi|сегодня"
    "|今天|今日",
    "next day": "tomorrow|demain|amanhã|domani|завтра|明天|明日",
    "in 2 days": "day after tomorrow|übermorgen|après-demain|послезавтра|后天",
    "last week": "letzte woche|semaine dernière|semana pasada|прошлой неделе|上周|先週",
    "this week": "diese woche|cette semaine|esta semana|этой неделе|本周|这周|今週",
    "next week": "nächste woche|semaine prochaine|próxima semana|следующей неделе|下周|来週",
    "last month": "上个月|先月",
    "next month": "下个月|来月",
}
SAME_AS = {name: phrase for phrase, names in _NAMES.items() for name in names.split("|")}
_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_ANY_MONTH = rf"(?:{_MONTH}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?)"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_DAYS = rf"(?<![\d-])({_DAY}) ?(?:-|–|to) ?({_DAY})"
_AMOUNT = rf"(?:\d{{1,3}}|{'|'.join(NUMBERS)}) (?:hour|day|week|month|year)s?"
_WEEKDAY = "|".join(WEEKDAYS)
_LEADS = ("in", "of", "by", "during", "since", "until", "till", "from", "before", "after", "early", "late", "mid")
_SPACED = (
    r"\d{4}-\d\d(?:-\d\d)?",
    rf"(?:{_ANY_MONTH} (?:the )?(?:{_DAYS}|{_DAY})|(?:{_DAYS}|{_DAY}) (?:of )?{_ANY_MONTH})(?:,? ?\d{{4}})?",
    rf"{_ANY_MONTH},? \d{{4}}",
    "(?:" + "|".join(rf"(?<=\b{lead} )" for lead in _LEADS) + f")(?:{_MONTH})",  # Alone, "April" may be a name.
    rf"(?<!the )(?:last|this|next) (?:weekend|week|month|year|{_MONTH}|{_WEEKDAY})(?<!this may)",
    rf"(?<!every )(?<!each )(?:{_WEEKDAY})",
    rf"in {_AMOUNT}|{_AMOUNT} (?:ago|from now)",
    *SAME_AS,
)
_UNSPACED = (r"(?:\d{4}年)?\d\d?月\d\d?[日号]", *(name for name in SAME_AS if name > "\u3000"))
_MENTION = rf"(?i){'|'.join(_UNSPACED)}|\b(?:{'|'.join(_SPACED)})(?!\w)"
Period = tuple[datetime, str]  # A moment in it, and its length.


class Mention(NamedTuple):
    """A date that `text[start:end]` names. `until` is the first second after it."""

    start: int
    end: int
    since: int
    until: int


def parse_when(text: str, end: bool, now: datetime | None = None, ahead: bool = False) -> int:
    """Return the start of the period that `text` names, or with `end` the first second after it.

    "Friday", "March" and "3d" mean the latest one, or with `ahead` the coming one.
    """
    now = now or datetime.now()
    phrase = re.sub(r"^(?:(?:on|by|until|till|the|end of) )+", "", " ".join(text.lower().replace(",", " ").split()))
    phrase = "0 minutes" if phrase == "now" else SAME_AS.get(phrase, phrase)
    try:
        moment, unit = _named(phrase, now, ahead) or _counted(phrase, now, ahead) or _written(phrase, now, ahead)
        start = _start_of(moment, unit)
        return int((start + _length(unit, 1) if end else start).timestamp())
    except (ValueError, OverflowError):
        further = "tomorrow, 'next week', 'in 3 days'" if ahead else "yesterday, 'last week', '3 days ago'"
        examples = f"2026-03-01, March, monday, {further} or 3d"
        raise OpenMemError(f"{text[:60]!r} is not a date; write it like {examples}.") from None


def parse_expiry(text: str, now: datetime | None = None) -> int:
    """Return the first second after the coming period that `text` names."""
    return parse_when(text, True, now, ahead=True)


def dates_in(text: str, said_at: float | None = None, ahead: bool = False) -> list[Mention]:
    """Return the dates that a text names, counted from when it was said. "Every Friday" and "Fridays" are none."""
    now, found = datetime.now() if said_at is None else datetime.fromtimestamp(said_at), []
    for named in re.finditer(_MENTION, text):
        # In "March 3-5" and "3 to 5 March", each day shares the rest of the phrase.
        first, last = (re.sub(_DAYS, which, named[0]) for which in (r"\1", r"\2"))
        with suppress(OpenMemError):
            since, until = parse_when(first, False, now, ahead), parse_when(last, True, now, ahead)
            found.append(Mention(*named.span(), min(since, parse_when(last, False, now, ahead)), until))
    return found


def _named(phrase: str, now: datetime, ahead: bool) -> Period | None:
    which, _, name = phrase.rpartition(" ")
    if which in STEPS and name in UNITS:
        return now + _length(UNITS[name], STEPS[which]), UNITS[name]
    if name == "weekend" and (not which or which in STEPS):
        return now + _length("days", 7 * STEPS.get(which, 0) + 5 - now.weekday()), "weekends"
    weekdays = [number for number, weekday in enumerate(WEEKDAYS) if len(name) > 2 and weekday.startswith(name)]
    if weekdays and (not which or which in STEPS):
        days = (weekdays[0] - now.weekday()) % 7
        days = {"last": days - 7, "next": days or 7}.get(which, days if ahead or not days else days - 7)
        return now + _length("days", days), "days"
    return None


def _counted(phrase: str, now: datetime, ahead: bool) -> Period | None:
    count = rf"\d+|(?:{'|'.join(NUMBERS)}) |(?<=past )"
    found = re.fullmatch(rf"(?:(last|past|in|next) )?({count}) ?([a-z]+?)s?(?: (ago|from now))?", phrase)
    if not found or not (unit := UNITS.get(found[3])):
        return None
    way = found[4] or found[1]
    sign = 1 if (way in ("in", "next", "from now") if way else ahead) else -1
    amount = int(found[2]) if found[2].isdigit() else NUMBERS.get(found[2].strip(), 1)
    return now + _length(unit, sign * amount), "minutes" if unit in ("minutes", "hours") else "days"


def _written(phrase: str, now: datetime, ahead: bool) -> Period:
    from dateutil import parser

    numbers = re.match(r"(\d\d?)[/.-](\d\d?)\b", phrase)
    if numbers and int(numbers[1]) != int(numbers[2]) and max(map(int, numbers.groups())) <= 12:
        raise OpenMemError(f"In {phrase[:60]!r} either number could be the month; write it as YYYY-MM-DD.")
    if len(phrase) > 60 or (phrase.isdigit() and len(phrase) not in (4, 8)):
        raise ValueError
    which = phrase.partition(" ")[0]
    written = re.sub("[年月]", "/", re.sub(r"^(?:last|this|next) |the |[日号]", "", phrase)).upper()
    # What comes out the same under two different defaults was written down.
    one, other = (parser.parse(written, default=day) for day in (datetime(2000, 1, 1), datetime(2004, 3, 3, 3, 3, 3)))
    fields = ("year", "month", "day", "hour", "minute", "second")
    given = [name for name in fields if getattr(one, name) == getattr(other, name)]
    if not given or given[0] in ("minute", "second"):
        raise ValueError
    moment = one.replace(**{name: getattr(now, name) for name in fields[: fields.index(given[0])]})
    unit = f"{given[-1]}s"
    if given[0] == "month" and which != "this":
        start, present = _start_of(moment, unit).replace(tzinfo=None), _start_of(now, unit)
        step = STEPS.get(which) or (1 if ahead else -1)
        if (start < present if step > 0 else start > present) or (start == present and which in STEPS):
            moment += _length("years", step)
    return moment, unit


def _start_of(moment: datetime, unit: str) -> datetime:
    if unit in ("weeks", "weekends"):
        return _start_of(moment - _length("days", moment.weekday() if unit == "weeks" else 0), "days")
    firsts = (1, 1, 1, 0, 0, 0)
    kept = ("years", "months", "days", "hours", "minutes", "seconds").index(unit) + 1
    year, month, day, hour, minute, second = (*moment.timetuple()[:kept], *firsts[kept:])
    return datetime(year, month, day, hour, minute, second, tzinfo=moment.tzinfo)


def _length(unit: str, count: int) -> relativedelta:
    return relativedelta(days=2 * count) if unit == "weekends" else relativedelta(**{unit: count})  # type: ignore[arg-type]
