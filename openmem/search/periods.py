"""The period that a question names, as in "what did we decide last week"."""

import re
from typing import NamedTuple

from openmem.errors import OpenMemError
from openmem.models import DAY
from openmem.scope import Filter
from openmem.text.english import is_everyday
from openmem.text.words import content_words

TOLD_WITHIN = 7 * DAY
_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_DATE = (
    rf"\b(?:\d{{4}}-\d\d(?:-\d\d)?|(?:{_DAY} (?:of )?)?(?:{_MONTH})\b(?: {_DAY})?(?:,? ?\d{{4}})?|today|yesterday"
    r"|(?:last|this) (?:week|month|year)|\w+ (?:day|week|month)s? ago|(?:(?<=on )|last )[a-z]{3,6}day)\b"
)


class Period(NamedTuple):
    words: list[str]
    exact: Filter
    told: Filter  # With the days after it, in which people still tell what happened.
    is_all_that_is_asked: bool


def period_in(query: str, where: Filter) -> Period | None:
    query = query.lower()
    for named in re.findall(_DATE, query):
        if named == "may" and "in may" not in query:
            continue
        from openmem.text.dates import parse_when

        try:
            since, until = (parse_when(named.replace(",", " "), end) for end in (False, True))
        except OpenMemError:
            continue
        exact, told = (
            where._replace(since=max(since, where.since or since), until=min(end, where.until or end))
            for end in (until, until + TOLD_WITHIN)
        )
        return Period(
            content_words(named), exact, told, all(map(is_everyday, content_words(query.replace(named, " "))))
        )
    return None
