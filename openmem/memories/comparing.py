"""What later words do to a memory. The judge decides and rules only veto; without the judge, little is decided."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

from openmem.errors import ModelFailed
from openmem.inference.encoder import is_available
from openmem.inference.judge import DOUBTFUL, Judge, Judgement, Pair
from openmem.memories.fingerprint import fingerprint
from openmem.memories.succession import without_past
from openmem.text.stems import stems

THE_SAME = Judgement(same=1, replaces=0, ends=0, both=0)
REPLACED = Judgement(same=0, replaces=1, ends=0, both=0)
BOTH_TRUE = Judgement(same=0, replaces=0, ends=0, both=1)
IN_DOUBT = Judgement(same=0, replaces=DOUBTFUL, ends=0, both=1 - DOUBTFUL)
LONGEST_JUDGED = 400  # The judge reads only the start of a longer memory, which says more than one thing anyway.
REMEMBERED = 4_096

_NUMBER = r"\d+(?:[.,:/-]\d+)*"
_ONE_OF_MANY = r"(?i)\b(?:supports?|also|too|another|accepts?|allows?|spent|paid|bought)\b|[也还]"
_NO_CHANGE = r"""(?ix)\b(?:this\ (?:time|once)|(?:just|only|for)\ (?:for\ )?(?:today|tonight|once|this\ (?:week|one))
    |temporar\w+|as\ an\ exception|also|as\ well|in\ addition|an?\ (?:second|third|extra)|too(?=[.,!]|$)
    |might|maybe|perhaps|considering|thinking\ (?:about|of)|should\ (?:we|i)|what\ if)\b|这次|暂时|也许|要不要"""
# The judge takes their "no" for a denial.
_COURTESY = r"(?i)\b(?:no,? (?:worries|problem|probs?|thanks|thank you|rush|stress)|don'?t worry)(?:[,.!] *|$)"
# What a fingerprint drops, though it carries meaning.
_SIGN = r"[<>=≤≥%$€£¥+]|!(?=[\w=])|(?<![\w-])-+(?=\w)|(?<=\d)[.:](?=\d)"
_IS = r"(?i)\b(?:am|is|are)\b|['’]m\b"
_HAS = r"(?i)\b(?:has|have)\b"
_NAME = r"(?<=[\w,] )[A-Z][a-z]+|[\u3400-\u9fff]"
_judged: dict[Pair, Judgement] = {}  # What was judged before a transaction is not judged again inside it.


def are_same(first: str, second: str) -> bool:
    """Whether two texts have the same words. This loads no model."""
    first, second = without_past(first), without_past(second)
    if fingerprint(first) != fingerprint(second) or re.findall(_SIGN, first) != re.findall(_SIGN, second):
        return False
    return {_verb_of(first), _verb_of(second)} != {"is", "has"}


def adds_nothing(known: str, text: str) -> bool:
    """Whether `known` holds every telling word of `text`."""
    return set(stems(text, only_telling=True)) <= set(stems(known))


def judge(pairs: Sequence[Pair]) -> list[Judgement]:
    """Raises ModelFailed."""
    if len(_judged) > REMEMBERED:
        _judged.clear()
    new = [pair for pair in dict.fromkeys(pairs) if pair not in _judged]
    _judged.update(zip(new, _model().compare(list(map(_without_courtesies, new))), strict=True))
    return [_judged[pair] for pair in pairs]


def compare_ahead(earlier: Iterable[str], later: str) -> None:
    """Judge these pairs side by side, so that `compare` finds them judged."""
    with suppress(ModelFailed):
        judge([Pair(each, without_past(later)) for each in earlier if is_available() and not _plain(each, later)])


def compare(earlier: str, later: str) -> Judgement:
    """Compare two memories."""
    if plain := _plain(earlier, later):
        return plain
    try:
        found = judge([Pair(earlier, without_past(later))])[0] if is_available() else None
    except ModelFailed:  # A memory is still stored. The job reports the failure.
        found = None
    if (found is None or found.outdated >= DOUBTFUL) and _has_new_number(earlier, later):
        return REPLACED
    if found is None:
        return BOTH_TRUE
    found = vetoed(found, later)
    return found._replace(same=0, both=found.both + found.same) if _names_more(earlier, later) else found


def vetoed(judgement: Judgement, later: str) -> Judgement:
    """Words about one time, an addition or a mere idea can at most raise a doubt."""
    is_vetoed = judgement.outdated > IN_DOUBT.outdated and re.search(_NO_CHANGE, without_past(later))
    return IN_DOUBT if is_vetoed else judgement


def _plain(earlier: str, later: str) -> Judgement | None:
    """Return the verdict on two memories that need no judge."""
    if are_same(earlier, later):
        return THE_SAME
    return BOTH_TRUE if max(len(without_past(earlier)), len(without_past(later))) > LONGEST_JUDGED else None


def _without_courtesies(pair: Pair) -> Pair:
    return pair._replace(later=re.sub(_COURTESY, "", pair.later) or "Thanks.")


@cache
def _model() -> Judge:
    return Judge()


def _verb_of(text: str) -> str:
    return "is" * bool(re.search(_IS, text)) + "has" * bool(re.search(_HAS, text))


def _names_more(earlier: str, later: str) -> bool:
    """Whether the later text has a name or a number that merging it into the earlier would lose."""
    known = without_past(earlier).lower()
    has_new_number = not _numbers(later) <= _numbers(known) and bool(_numbers(known))
    return has_new_number or any(
        name.lower() not in known for name in re.findall(_NAME, re.sub("User|用户", "", later))
    )


def _numbers(text: str) -> set[str]:
    """Return the numbers, with times of day on one clock: 3pm and 15:00 are both 3."""
    return set(re.findall(_NUMBER, re.sub(r"\b(\d\d?):00\b", lambda time: str(int(time[1]) % 12 or 12), text)))


def _has_new_number(earlier: str, later: str) -> bool:
    """Whether one value differs, and nothing else. An early number names the subject, as in "Room 4 is cold"."""
    old, new = list(re.finditer(_NUMBER, earlier)), re.findall(_NUMBER, later)
    changed = [was for was, now in zip(old, new, strict=False) if was[0] != now]
    return (
        len(changed) == 1
        and are_same(re.sub(_NUMBER, "0", earlier), re.sub(_NUMBER, "0", later))
        and len(stems(earlier[: changed[0].start()])) >= 2
        and not re.search(_ONE_OF_MANY, later)
    )
