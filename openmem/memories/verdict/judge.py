"""Decide how a later statement relates to an earlier one. A wrong merge is the worst outcome, so doubt keeps both."""

from openmem.memories.fingerprint import fingerprint as fingerprint
from openmem.memories.verdict.claims import Statement
from openmem.memories.verdict.compare import compare
from openmem.memories.verdict.reader import read
from openmem.models import Verdict

_NEAR_IN_WORDS = 65
_NEAR_IN_MEANING = 0.75
_MOST_COMPARISONS = 150  # Texts of many clauses are documents, which only a copy repeats.


def judge(earlier: str, later: str, similarity: float | None = None, may_ask: bool = True) -> Verdict | None:
    """Return the verdict, or None for a close call if someone `may_ask`. `similarity` is the embedder's cosine."""
    if earlier == later:
        return "duplicate"
    first, second = read(earlier), read(later)
    if first.topics.isdisjoint(second.topics):
        return None if may_ask and (similarity or 0) >= _NEAR_IN_MEANING else "distinct"
    if len(first.claims) * len(second.claims) > _MOST_COMPARISONS:
        return "duplicate" if fingerprint(earlier) == fingerprint(later) else "distinct"
    table = [[compare(old, new, similarity or 0) for new in second.claims] for old in first.claims]
    if table and second.claims:
        if all("duplicate" in column for column in zip(*table, strict=True)):
            return "duplicate"
        if any("supersedes" in row for row in table):
            is_covered = all("supersedes" in row or "duplicate" in row for row in table)
            return "supersedes" if is_covered else "distinct"
    is_open = may_ask and any(None in row for row in table)
    return None if is_open and _are_near(first, second, similarity) else "distinct"


def _are_near(first: Statement, second: Statement, similarity: float | None) -> bool:
    if similarity is not None:
        return similarity >= _NEAR_IN_MEANING
    from rapidfuzz.fuzz import token_set_ratio

    return token_set_ratio(" ".join(first.keys), " ".join(second.keys)) >= _NEAR_IN_WORDS
