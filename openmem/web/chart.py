"""A running total by day, as a line for an SVG that is 100 wide and 100 high."""

import time
from itertools import accumulate
from typing import NamedTuple

from openmem.models import DAY

LEAST_DAYS = 7


class Chart(NamedTuple):
    total: int
    top: int  # What the upper edge stands for: a round number with a whole half.
    first_day: str
    last_day: str
    line: str


def draw(series: list[dict[int, int]], today: int) -> list[Chart]:
    """Return a chart for each series of amounts by day since 1970. All of them cover the same days."""
    days = [day for amounts in series for day in amounts]
    first, last = min([*days, today - LEAST_DAYS]) - 1, max([*days, today])
    return [_draw(amounts, first, last) for amounts in series]


def _draw(amounts: dict[int, int], first: int, last: int) -> Chart:
    days = sorted(amounts)
    totals = list(accumulate(amounts[day] for day in days))
    top = _round_up(max([*totals, 2]))
    # A day's rise is drawn at its start, so that today's has a width.
    steps = (
        f"H{100 * (day - first) / (last + 1 - first):.2f}V{100 - 100 * max(total, 0) / top:.2f}"
        for day, total in zip(days, totals, strict=True)
    )
    return Chart(sum(amounts.values()), top, date_of(first), date_of(last), f"M0 100{''.join(steps)}H100")


def _round_up(number: int) -> int:
    unit: int = 10 ** (len(str(number)) - 1)
    return next(unit * step for step in (1, 2, 4, 6, 8, 10) if unit * step >= number)


def date_of(day: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(day * DAY))
