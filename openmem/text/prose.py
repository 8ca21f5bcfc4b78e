"""The telling part of a long message, on one line."""

import re

from openmem.text.lines import cut, one_line
from openmem.text.sentences import spans

SHORT_CODE = 100
_NARRATION = ("let me ", "let's ", "now let", "now i", "i'll ", "i’ll ", "i will ", "i'm ", "i’m ", "next, ", "first, ",
              "让我", "我先", "我将")  # fmt: skip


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
    return both_ends(" ".join(paragraphs(text)) or one_line(text), size)


def closing(text: str, size: int) -> str:
    """Return a reply's report, which follows the last step that it announces."""
    blocks = paragraphs(text)
    narrated = (place for place in reversed(range(len(blocks) - 1)) if is_narration(blocks[place]))
    return both_ends(" ".join(blocks[next(narrated, -1) + 1 :]), size)


def both_ends(line: str, size: int) -> str:
    """Shorten a line in the middle: a question stands before or after a paste, and a report ends with what is next."""
    if len(line) <= size:
        return line
    end = line[-(size // 2) :]
    starts = [start for start, _ in spans(end)[1:]]
    end = end[starts[0] :] if starts else end.partition("; ")[2]
    return f"{cut(line, size - len(end) - 1)} {end}".rstrip()


def is_narration(text: str) -> bool:
    """Tell whether the agent ends by announcing its next step."""
    last = text[-300:]
    return any(last[start:].lower().startswith(_NARRATION) for start, _ in spans(last)[-1:])
