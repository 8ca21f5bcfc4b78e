"""Recognise a turn that takes back an earlier statement, and work out what holds now."""

import re
from functools import partial
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from openmem.extraction.clauses import skip_filler
from openmem.extraction.features import shape_of
from openmem.extraction.patterns import folded, pattern
from openmem.extraction.scorer import durability, is_plain_word
from openmem.extraction.speech import Sentence
from openmem.text.words import content_words

_ADMITS = r"""i misspoke|i meant?(?: to say)?|correction|my (?:mistake|bad)|i was wrong
        |(?:that'?s|that is|that was) (?:wrong|not right|a typo)|i (?:got|had) (?:that|it|the \w+) wrong
        |i (?:mixed (?:\w+ )?up|mistyped|lied|misremembered)|i (?:told|gave) you (?:the )?wrong(?: \w+)?|make that
        |^typo|wrong (?:number|date|day|port|name)|ich meinte|korrektur|je me suis trompée?|je voulais dire
        |me equivoqué|quise decir|я ошиб(?:ся|лась)|说错了|记错了|更正|間違えました|間違えた|訂正"""
_WITHDRAWS = r"""(?<!n't )(?<!dont )(?<!not )(?<!never )(?:scratch|strike|forget|disregard|ignore)
        \s(?:that(?: rule)?(?=\W*$|[,.;:]| -)|what i (?:just )?said)|i take (?:that|it) back
        |(?:i(?:'ve)? )?changed my mind|on second thoughts?
        |vergiss das|oublie ça|olvida eso|^(?:lol |haha )?(?:jk|(?:just |i was )?(?:kidding|joking))"""
_MARK = pattern(rf"(?<![a-z])(?:(?P<withdraws>{_WITHDRAWS})|{_ADMITS})(?![a-z])[\s,:;.!—–，。、-]*")
_OBJECTS = re.compile(
    r"(?i)\W*(?:(?:oh|ah|hm+),? )?(?:no|nope|wait|actually|sorry|oops|hang on|nein|non|perdón|нет)\b|不对|いや"
)
_SLIP = re.compile(r"[,.] (?:sorry|no wait|wait,? no|oops)")
_DENIED = pattern(
    r""",? \(?(?:and )?(?:not|NOT|nicht|pas|а не) (?:on |in |at |the |port |am |le )*
        (?P<value>[\w$€£][\w:.'/-]*(?<![.:]))(?: of \w+)?\)?|，?不是(?P<unspaced>[^，。]+)"""
)
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:[:.,'/-][^\W\u3040-\u9fff]+)*")
_REASON = re.compile(r"(?i),? (?:because|since|weil|parce|porque|потому)\b.*")
_CLAUSE_END = re.compile(r"[,;] | [—–-] |，")
_NOUNS = ("KIN", "JOB", "HEALTH", "INFRA")
_EMPTY_WORD = re.compile(r"actually|really|number|one|date|day|right|correct|called|name|runs|listens|c|am")


class Correction(NamedTuple):
    corrects: int  # Which of the earlier statements.
    start: int
    end: int
    text: str | None  # The earlier statement as it now stands; None if the turn's own statements replace it.
    is_withdrawal: bool = False  # It ends the earlier statement even with nothing in its place.


class _Value(NamedTuple):
    kind: str
    text: str
    start: int
    lead: str  # The word before it.


class Earlier(NamedTuple):
    text: str
    turns_ago: int
    was_last: bool  # Nothing followed it in the owner's turn before this one.


def may_correct(text: str) -> bool:
    text = folded(text[:1000])
    return bool(_OBJECTS.match(text) or _MARK.search(text) or _DENIED.search(text) or _SLIP.search(text))


def corrections_in(sentences: list[Sentence], earlier: list[Earlier], prompt: str) -> list[Correction]:
    found: dict[int, Correction] = {}
    mark = None
    for sentence in sentences:
        here = list(_MARK.finditer(folded(sentence.text)))
        mark = here[-1] if here else mark
        begin = here[-1].end() if here and here[-1].end() < len(sentence.text) else 0
        body = sentence.text[skip_filler(sentence.text, begin) :].rstrip(" .!。！")
        objects = _OBJECTS.match(sentence.text) or _OBJECTS.match(sentences[0].text)
        end = sentence.start + len(sentence.text)
        if (
            body.endswith(("?", "？"))
            or "[redacted]" in body
            or "[forgotten]" in body
            or not (mark or objects or _DENIED.search(body))
        ):
            continue
        for at in reversed(range(len(earlier))):
            if at not in found and (text := _amended(earlier[at], body, bool(mark), prompt)):
                found[at] = Correction(at, sentence.start + skip_filler(sentence.text, begin), end, text)
                break
    if mark and not found and (withdrawn := _withdrawn(sentences, earlier, bool(mark["withdraws"]))) is not None:
        marked = next(sentence for sentence in reversed(sentences) if _MARK.search(folded(sentence.text)))
        return [Correction(withdrawn, marked.start, marked.start + len(marked.text), None, bool(mark["withdraws"]))]
    return list(found.values())


def as_corrected(text: str) -> str:
    """Return a statement without its "my mistake", and without the wrong figure of "7000, not 6000"."""
    mark = _MARK.match(folded(text))
    text = text[mark.end() :] if mark else text
    return _DENIED.sub(lambda found: "" if (found["value"] or "x")[0].isdigit() else found[0], text)


def _amended(earlier: Earlier, body: str, is_admitted: bool, prompt: str) -> str | None:
    """Return the earlier statement as `body` leaves it, if `body` gives one of its values anew."""
    denied = _DENIED.search(body)
    wrong = _key(denied["value"] or denied["unspaced"]) if denied else None
    reason = _REASON.search(body)
    pieces = _CLAUSE_END.split(body[: reason.start()] if reason else body)
    claim = _CLAUSE_END.split(body[: denied.start()])[-1] if denied else pieces[0]
    old_values = _values(earlier.text)
    is_named = any(_key(old.text) == wrong for old in old_values)
    # A name can stand for anything, so it replaces another only if that is named, or if nothing else is said.
    is_naming = is_admitted or bool(re.match(r"it'?s [A-Z]", claim))
    is_lone_name = is_naming and earlier.turns_ago <= 1 and len(_topic(claim)) == 1
    swaps = _swaps(old_values, _values(claim, is_sentence=False), wrong, with_terms=is_named or is_lone_name)
    if not swaps and is_admitted and (wrong or earlier.was_last):
        return _reworded(earlier.text, claim, wrong)
    if not swaps or (wrong and not is_named):
        return None

    topic, old_topic = _topic(claim) - _topic(" ".join(swaps.values())), _topic(earlier.text)
    if topic - old_topic and not (is_named and is_admitted):
        # It words its subject differently, so it takes the place of a statement with that one value, or of none.
        is_same = is_admitted and topic & old_topic and earlier.turns_ago <= 2 and durability(body) > 0
        return body if is_same and sum(old.kind != "term" for old in old_values) == len(swaps) else None
    if not is_named and not topic:
        # A bare value answers whatever came last, which may be the assistant's question or its own figure.
        prompt = prompt[-300:]
        is_open = "?" in prompt or any(
            said.kind == "number" and said.text not in earlier.text for said in _values(prompt)
        )
        if earlier.turns_ago > (2 if is_admitted else 1) or (is_open and not is_admitted):
            return None

    text = earlier.text
    for old in sorted(swaps, key=lambda old: -old.start):
        text = text[: old.start] + swaps[old] + text[old.start + len(old.text) :]
    return _REASON.sub("", text) + _DENIED.sub("", reason[0]) if reason else text


def _reworded(text: str, claim: str, wrong: str | None) -> str | None:
    """Put one everyday word in the place of another, as in "sorry, I meant yarn"."""
    new, tokens = re.sub(r"(?i)^(?:my|our|the|an?) ", "", claim), list(_TOKEN.finditer(text))
    if not new.isalpha() or not (shape_of(new)[0] == "#" or shape_of(new) in _NOUNS):
        return None
    terms = {value.text for value in _values(text) if value.kind == "term"}
    if wrong:
        rivals = [old for old in tokens if _key(old[0]) == wrong]
    elif shape_of(new) in _NOUNS:
        rivals = [old for old in tokens if shape_of(old[0]) == shape_of(new)]
    else:
        rivals = [old for old in tokens if old[0] in terms]
        rivals = rivals or [old for old in tokens if shape_of(old[0]) in ("#word", "#s")]
    return text[: rivals[0].start()] + new + text[rivals[0].end() :] if len(rivals) == 1 else None


def _swaps(
    old_values: list[_Value], new_values: list[_Value], wrong: str | None, with_terms: bool
) -> dict[_Value, str]:
    """Pair each new value with the old one of its kind that it most likely replaces."""
    unchanged = {_key(old.text) for old in old_values} & {_key(new.text) for new in new_values}
    changed = [new for new in new_values if _key(new.text) not in unchanged]
    figures = [new for new in changed if new.kind != "term"]
    swaps: dict[_Value, str] = {}
    for new in figures or (changed[-1:] if with_terms else ()):
        rivals = [
            old for old in old_values if old.kind == new.kind and old not in swaps and _key(old.text) not in unchanged
        ]
        old = max(rivals, key=partial(_likeness, new, wrong), default=None)
        if old is None or not (_key(old.text) == wrong or _is_alike(old, new, len(rivals))):
            return {}
        swaps[old] = new.text
    return swaps


def _is_alike(old: _Value, new: _Value, rivals: int) -> bool:
    if new.kind == "term":
        return (rivals == 1 and old.text[0].isupper() == new.text[0].isupper()) or ratio(old.text, new.text) > 60
    return new.kind != "number" or old.lead == new.lead or abs(len(_key(old.text)) - len(_key(new.text))) <= 1


def _likeness(new: _Value, wrong: str | None, old: _Value) -> tuple[bool, bool, float, int]:
    nearness = -abs(len(old.text) - len(new.text)) if new.kind == "number" else ratio(old.text, new.text)
    return _key(old.text) == wrong, old.lead == new.lead, nearness, old.start


def _key(value: str) -> str:
    return re.sub(r"(?<=\d)(?:st|nd|rd|th)$|^[$€£]", "", value.lower())


def _withdrawn(sentences: list[Sentence], earlier: list[Earlier], is_withdrawal: bool) -> int | None:
    topic = _topic(" ".join(_MARK.sub(" ", folded(sentence.text)) for sentence in sentences))
    for at in reversed(range(len(earlier))):
        old = _topic(earlier[at].text)
        is_latest = at == len(earlier) - 1 and earlier[at].turns_ago <= 1
        if 2 * len(topic & old) > len(old) or (is_withdrawal and is_latest and (topic & old or not topic)):
            return at
    return None


def _topic(text: str) -> set[str]:
    words = [word for word in content_words(text) if shape_of(word) not in ("USE", "BE", "THE")]
    return {word.removesuffix("s")[:6] for word in words if not _EMPTY_WORD.fullmatch(word)}


def _values(text: str, is_sentence: bool = True) -> list[_Value]:
    values, lead = [], ""
    for token in _TOKEN.finditer(text):
        word, shape = token[0], shape_of(token[0])
        kind = {"#9": "number", "COUNT": "number", "DAY": "day", "DAYS": "day", "MONTH": "month"}.get(shape)
        if word == "May":
            kind = "month"
        elif word in ("mornings", "afternoons", "evenings", "nights"):
            kind = "time of day"
        elif not word.isascii() and len(word) == 1:
            kind = "number" if word in "一二三四五六七八九十" else None
        elif not kind and shape[0] == "#" and "'" not in word:
            is_name = shape == "#Name" and bool(lead or not is_sentence)
            kind = "term" if is_name or not is_plain_word(word.lower()) else None
        if kind:
            values.append(_Value(kind, word, token.start(), lead))
        lead = word.lower()
    return values
