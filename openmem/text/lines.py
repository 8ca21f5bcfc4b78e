"""Memories and turns as lines of plain text."""

import time

from openmem.models import Memory, Session, Turn
from openmem.scope import SPACE_HOST, is_chat, project_name


def day(moment: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(moment))


def one_line(text: str) -> str:
    return _printable(" ".join(text.split()))


def marks(memory: Memory) -> list[str]:
    """Return what a reader must know about a memory, wherever it is shown."""
    found = ["added by an agent"] if memory.by_agent else []
    if memory.space:
        found.append(f"from space {memory.space}")
    if not memory.is_live:
        found.append("retired" if memory.superseded_by == memory.id else f"superseded by #{memory.superseded_by}")
    return found


def memory_line(memory: Memory) -> str:
    return one_line(f"#{memory.id} [{', '.join([day(memory.said_at), *marks(memory)])}] {memory.content}")


def clip(line: str, size: int) -> str:
    """Return `line` in at most `size` UTF-8 bytes, with a sign if it was cut."""
    data = line.encode()
    return line if len(data) <= size else data[: size - 4].decode(errors="ignore") + " …"


def cut(line: str, size: int) -> str:
    """Return `line` in at most `size` characters, with a sign if it was cut."""
    return line if len(line) <= size else line[: size - 1] + "…"


def session_heading(session: Session, moment: int) -> str:
    if session.host == SPACE_HOST:
        space, _, path = session.name.partition("/")
        return one_line(f"Page {path} from space {space}")
    has_project = session.project and not is_chat(session.project)
    return one_line(f"{day(moment)} {project_name(session.project) if has_project else session.host}")


def turn_line(turn: Turn, session: Session, mark: str = "", keep_lines: bool = False) -> str:
    """Return a turn under its id. Further lines are indented, so that no text can pass for another turn."""
    speaker = {"owner": " prompt" if session.is_headless else " user", "assistant": " AI"}.get(turn.role, "")
    label = f"t{turn.id}{'' if session.host == SPACE_HOST else speaker}{f' [{mark}]' if mark else ''}"
    lines = turn.text.strip().expandtabs(4).splitlines() if keep_lines else [one_line(turn.text)]
    return f"{label}: " + "\n    ".join(map(_printable, lines))


def turn_marks(successors: dict[int, int | None]) -> dict[int, str]:
    return {
        turn: f"holds a statement superseded by #{successor}" if successor else "holds a retired statement"
        for turn, successor in successors.items()
    }


def _printable(text: str) -> str:
    """Drop what would drive a terminal or hide from a reader. The joiners are part of Persian, Hindi and emoji."""
    if text.isprintable():
        return text
    from unicodedata import category

    return "".join(char for char in text if category(char) not in ("Cc", "Cf", "Cs") or char in "\u200c\u200d")
