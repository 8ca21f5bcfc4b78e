"""The period that a question names, as in "what did we decide last week"."""

import time
from typing import NamedTuple

from openmem.models import DAY
from openmem.scope import Filter
from openmem.text.dates import dates_in
from openmem.text.english import is_everyday
from openmem.text.words import content_words

TOLD_WITHIN = 7 * DAY


class Period(NamedTuple):
    words: list[str]
    exact: Filter
    told: Filter  # With the days after it, in which people still tell what happened.
    is_all_that_is_asked: bool


def period_in(query: str, where: Filter) -> Period | None:
    # In "last weekend before April 10", the written date is the one to go by. Nothing was said in the future.
    past = [mention for mention in dates_in(query) if mention.since <= time.time()]
    for start, end, since, until in sorted(
        past, key=lambda date: query[date.start : date.end].replace(" ", "").isalpha()
    ):
        exact, told = (
            where._replace(since=max(since, where.since or since), until=min(last, where.until or last))
            for last in (until, until + TOLD_WITHIN)
        )
        is_all_that_is_asked = all(map(is_everyday, content_words(f"{query[:start]} {query[end:]}")))
        return Period(content_words(query[start:end]), exact, told, is_all_that_is_asked)
    return None
