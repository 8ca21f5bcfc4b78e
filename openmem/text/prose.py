"""The telling part of a long message, on one line."""

import re

from openmem.text.lines import cut, one_line
from openmem.text.sentences import sentences

SHORT_CODE = 100
_NARRATION = (
    "let me ",
    "let's ",
    "now let",
    "now i",
    "i'll ",
    "i’ll ",
    "i will ",
    "i'm ",
    "i’m ",
    "next, ",
    "first, ",
    "让我",
    "我先",
    "我将",
)


def paragraphs(text: str) -> list[str]:
    """Return each paragraph on one line, without long code blocks, links' addresses, rules or Markdown's marks."""
    if "](" in text:
        text = re.sub(r"\[([^][\n]{1,200})\]\([^\s()]{1,500}\)", r"\1", text)
    found = []
    for block in _without_code(text).split("\n\n"):
        # Codex's app is given directions in lines that start with two colons.
        lines = (line.strip() for line in block.replace("**", "").split("\n") if not line.startswith("::"))
        kept = [line.lstrip("#>|-*• ").rstrip("| ") for line in lines if any(map(str.isalnum, line))]
        ended = [line if line[-1] in ".!?:;,。！？：；，" else f"{line};" for line in kept[:-1]]
        found.append(one_line(" ".join([*ended, *kept[-1:]])))
    return list(filter(None, found))


def _without_code(text: str) -> str:
    """A block of one short line, mostly a command, joins the sentence before it."""
    kept, *rest = text.split("```")
    for code, after in zip(rest[::2], [*rest[1::2], ""], strict=False):
        line = code.partition("\n")[2].strip()
        kept = f"{kept.rstrip()} `{line}`" if 0 < len(line) <= SHORT_CODE and "\n" not in line else kept
        kept += f"\n\n{after}"
    return kept


def opening(text: str, size: int) -> str:
    """Return a prompt, or if it is long its two ends: whoever pastes something asks about it before or after."""
    line = " ".join(paragraphs(text)) or one_line(text)
    if len(line) <= size:
        return line
    last = sentences(line[-size:])[-1]
    return f"{cut(line, size - len(last) - 1)} {last}" if len(last) <= size // 2 else cut(line, size)


def closing(text: str, size: int) -> str:
    """Return how a reply ends: the start of its report, and its last words, which say what comes next."""
    blocks = paragraphs(text)
    narrated = [place for place, block in enumerate(blocks[:-1]) if is_narration(sentences(block)[-1])]
    report = blocks[narrated[-1] + 1 :] if narrated else blocks
    line = " ".join(report)
    if len(line) <= size:
        return line
    last = ""
    for sentence in reversed(sentences(line[-size:])[1:]):
        if len(last) + len(sentence) > size * 2 // 5:
            break
        last = f" {sentence}{last}"
    return cut(line, size - len(last)) + last


def is_narration(sentence: str) -> bool:
    """Tell whether the agent only announces its next step."""
    return sentence.lower().startswith(_NARRATION)
