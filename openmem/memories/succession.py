"""Words such as "make it 475" stand alone only beside the memory that they changed, so they quote it as past."""

from openmem.text.stems import stems

_OPENING, _CLOSING = " (changed from: “", "”)"
LONGEST_PAST = 200
ENOUGH = 0.5  # Words that repeat more than this share of the memory's own need no quote.


def with_past(later: str, earlier: str) -> str:
    past = past_of(earlier) or _shortened(earlier)
    topic = set(stems(past)) - {"user", "use"}
    is_alone = past_of(later) or len(topic.intersection(stems(later))) > ENOUGH * len(topic)
    return later if is_alone else f"{later}{_OPENING}{past}{_CLOSING}"


def without_past(content: str) -> str:
    return content.partition(_OPENING)[0] if content.endswith(_CLOSING) else content


def past_of(content: str) -> str:
    return content.removesuffix(_CLOSING).partition(_OPENING)[2] if content.endswith(_CLOSING) else ""


def quotes_as_past(later: str, earlier: str) -> bool:
    return past_of(later) == _shortened(earlier)


def _shortened(content: str) -> str:
    return content if len(content) <= LONGEST_PAST else f"{content[:LONGEST_PAST]}…"
