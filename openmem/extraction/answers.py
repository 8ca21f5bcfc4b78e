"""The assistant's line that an owner's short answer needs in order to be understood."""

import re

from openmem.extraction.patterns import Phrases
from openmem.text.lines import cut, one_line
from openmem.text.sentences import sentences

LONGEST_LINE = 200
LIST_CHARS = 4_000  # From the end of the reply.
_ORDINALS = ("first", "second", "third", "fourth", "fifth")

_CHOICE = Phrases(
    r"""(?:(?:ok(?:ay)?|yes|yeah|yep|sure|good|fine|right|alright|then|let'?s|we'?ll|i'?ll|i'?d|i|please|go|going|with
        |for|do|use|pick|take|choose|prefer|like|implement|the|option|approach|plan|number|variante?|opción)\b\W*
        |[好就用选選採采]|方案|\W)*+(?P<label>[a-e1-9]|first|second|third|fourth|fifth)(?: (?:one|option))?
        (?:\W*$|\W+(?:please|pls|then|it is|thanks|sounds \w+|is (?:fine|good|best)|because|since)\b
        |[,，—](?! ?[a-e1-9]\b)|吧)"""
)
_OPTION = r"(?im)^[ \t#*>|•-]*+(?:(?:option|approach|plan|方案) ?)?[(\[]?{}[ *]*+[.):：\]—–-][\s*]*+(\S.*)"
_YES_OR_NO = Phrases(
    r"(?:y(?:es|eah|ep|up)|no(?:pe)?|sure|correct|exactly|ja|nein|oui|non|sí|sim|não|да|нет)\b|是的|对|對|不是"
)


def chosen_option(answer: str, before: str) -> str | None:
    """Return the item of the assistant's list that an answer such as "B" or "the second one" chooses."""
    if not (choice := _CHOICE.match(answer)):
        return None
    before = before[-LIST_CHARS:]
    label = choice["label"].lower()
    place = _ORDINALS.index(label) if label in _ORDINALS else None
    for mark in [label] if place is None else [str(place + 1), "abcde"[place]]:
        if options := re.findall(_OPTION.format(mark), before):
            return _plain(options[-1])
        if inline := re.search(
            rf"(?:\(|\b[Oo]ption |\s){mark.upper()}(?:[):]| is) (.+?)(?:[,;] | or |[.?](?:\s|$)|$)", before
        ):
            return _plain(inline[1])
    return None


def question_answered(answer: str, before: str) -> str | None:
    """Return the assistant's closing question, if `answer` is a yes or a no that says little by itself."""
    last = sentences(before[-2 * LONGEST_LINE :])[-1:]
    is_asked = last and last[0].rstrip("*").endswith(("?", "？")) and len(last[0]) <= LONGEST_LINE
    return _plain(last[0]) if is_asked and len(answer) < 60 and _YES_OR_NO.match(answer) else None


def _plain(line: str) -> str:
    return cut(one_line(line.replace("**", "")), LONGEST_LINE)
