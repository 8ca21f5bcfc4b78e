"""Text as sentences."""

import re

_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st sr jr mt vs approx vol dept inc ltd cf ca bzw ggf sra mme hr fr
    jan feb apr jun jul aug sep sept oct nov dec""".split()  # noqa: SIM905
)
_ONLY_BEFORE_A_NUMBER = frozenset({"no", "nr", "fig", "mar"})
# A line break, a full-width stop, or a run of stops that a space follows. Possessive, so that dots cost linear time.
_END = re.compile(r"""\n|[。！？]++[”」』）]*+|(?<![.!?…।؟])[.!?…।؟]++["'”’)\]]*+(?=\s|$)""")
_LAST_WORD = re.compile(r"[\w.']*$")
_BULLET = re.compile(r"\s*(?:(?:[-*•]|\d{1,2}[.)])\s+)?")


def spans(text: str) -> list[tuple[int, int]]:
    """Return where each sentence starts and ends, without the spaces around it or a list's bullet."""
    found, start = [], _after_bullet(text, 0)
    for end in _END.finditer(text):
        if end.end() > start and not (end[0] == "." and _is_abbreviation(text, end.start())):
            found.append((start, start + len(text[start : end.end()].rstrip())))
            start = _after_bullet(text, end.end())
    found.append((start, len(text.rstrip())))
    return [(start, end) for start, end in found if end > start]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in spans(text)]


def _after_bullet(text: str, at: int) -> int:
    return bullet.end() if (bullet := _BULLET.match(text, at)) else at


def _is_abbreviation(text: str, stop: int) -> bool:
    word = last[0] if (last := _LAST_WORD.search(text[max(stop - 12, 0) : stop])) else ""
    if word.lower() in _ONLY_BEFORE_A_NUMBER:
        return text[stop + 2 : stop + 3].isdigit()
    is_dotted = "." in word and all(len(letter) == 1 and letter.isalpha() for letter in word.split("."))
    return is_dotted or word.lower() in _ABBREVIATIONS
