"""Recognising that the owner does not want something remembered. A false alarm costs one turn; a miss is a leak."""

import re
from typing import Literal

from openmem.text.sentences import sentences

Extent = Literal["turn", "last turn", "rest of session", "session", "project"]

_PRIVATE = re.compile(r"(?is)<\s*private\s*>.*?(?:<\s*/\s*private\s*>|\Z)")
_CUES = (
    "record",
    "memor",
    "remember",
    "protokoll",
    "merk",
    "registr",
    "recuerd",
    "oficial",
    "retiens",
    "lembre",
    "otr",
)
_OFF = re.compile(
    r"""off[ -]+(?:the[ -]+)?record|^\W*otr[:,]|\bnot\ for\ (?:the\ record|(?:your\ )?memory)
    |(?<!\bi\ )(?<!\bwe\ )(?<!\bjust\ )(?<!\breally\ )(?:don['’]?t|do\ not|never|stop)\ (?:
        (?:remember|memori[sz]e?|record)(?:ing)?\ (?:any\ of\ )?(?:this|that|what\ i|anything|the\ following)\b
        |(?:save|store|keep|put|add|saving|storing)\ [\w ]{1,30}\ (?:to|in|into)\ (?:your\ memory|openmem)
        |(?:save|add)\ (?:this|that)\ to\ memory)
    |\bkeep\ (?:this|that|it)\ out\ of\ (?:your\ )?(?:memory|openmem)
    |nicht\ f[üu]rs?\ (?:das\ )?protokoll|merk\ dir\ das\ (?:bitte\ )?nicht|fuera\ de\ registro|extraoficial
    |no\ (?:recuerdes|memorices)\ es[t]?o|ne\ (?:retiens|m[ée]morise)\ pas|n[ãa]o\ (?:lembre|memorize)\ d?is[st]o
    |не\ для\ протокола|не\ запоминай|(?:不要|别|請勿|请勿|不用)
        (?:记住|記住|记下|(?:记录|記錄)(?:这|這|本次|此|以下|[：:，,]))
    |オフレコ|記憶しないで|覚えないで|오프\ ?더\ ?레코드|기억하지\ ?마""",
    re.VERBOSE,
)
_ON = re.compile(r"^\W*(?:(?:ok|okay|now|we(?:['’]?re| are)|let['’]?s go|go)\W+)*back on (?:the )?record")
_FROM_NOW = re.compile(r"from (?:now|here)|rest of|going forward|until i|for now|go(?:ing)? off|ab jetzt|从现在|接下来")
_SESSION = re.compile(
    r"\b(?:this|whole|entire|our|today['’]?s) (?:session|conversation|chat|thread)|sitzung|gespräch|sesión|conversaci"
    r"|会话|对话|對話|会話|разговор|сесси"
)
_PROJECT = re.compile(r"\b(?:this|the) (?:repo|repository|project|folder|directory|codebase|client)\b|项目|仓库")
_LAST_TURN = re.compile(
    r"\b(?:that|it) was\b|what i (?:just )?(?:said|told)|last message|the above|(?:remember|record) that\W*$"
)
_TYPED = 400  # Only the two ends of a long turn are surely typed, and so can speak for more than that turn.


def without_private(text: str) -> str:
    return _PRIVATE.sub("[private]", text) if "<" in text else text


def off_record_extent(text: str) -> Extent | None:
    """Return how much this turn of the owner's asks to keep off the record, if anything."""
    text = text.lower()
    if (text.isascii() and not any(cue in text for cue in (*_CUES, "openmem"))) or not _OFF.search(text):
        return None
    typed = text if len(text) <= 2 * _TYPED else f"{text[:_TYPED]}\n{text[-_TYPED:]}"
    for sentence in sentences(typed):
        request = sentence.partition(": ")[0]  # What follows a colon is the secret itself.
        if not (found := _OFF.search(request)):
            continue
        near = request[max(found.start() - 40, 0) : found.end() + 40]
        if _FROM_NOW.search(near):
            return "rest of session"
        if _SESSION.search(near):
            return "session"
        if "off" not in found[0] and _PROJECT.search(request[found.start() : found.end() + 20]):
            return "project"
        if _LAST_TURN.search(near):
            return "last turn"
    return "turn"


def is_back_on_record(text: str) -> bool:
    return bool(_ON.search(text[:100].lower()))
