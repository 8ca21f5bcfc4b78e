"""What forgetting takes, in words that the command line and the page share."""

from collections.abc import Sized

from openmem.models import FORGOTTEN


def split_by_loss(text: str, left: str) -> list[str]:
    """Return `text` in pieces, given what is `left` of it. The even ones stay, and the odd ones go."""
    first, *kept = left.split(FORGOTTEN) if left else ["", ""]
    pieces, at = [first], len(first)
    for place, piece in enumerate(kept, 1):
        start = len(text) - len(piece) if place == len(kept) else max(text.find(piece, at), at)
        pieces += [text[at:start], piece]
        at = start + len(piece)
    return pieces


def summary(memories: Sized, turns: Sized, sessions: Sized) -> str:
    """Return a phrase such as "1 session, 2 memories and words of 3 turns"."""
    counted = [
        f"{lead}{len(items):,} {one if len(items) == 1 else many}"
        for items, lead, one, many in (
            (sessions, "", "session", "sessions"),
            (memories, "", "memory", "memories"),
            (turns, "words of ", "turn", "turns"),
        )
        if len(items)
    ]
    return " and ".join(filter(None, [", ".join(counted[:-1]), *counted[-1:]])) or "nothing"
