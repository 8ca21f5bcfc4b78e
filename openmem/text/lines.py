"""Memories and turns as lines of plain text."""

import time
from collections.abc import Mapping

from openmem.models import Memory, Session, Turn
from openmem.scope import SPACE_HOST, is_chat, project_name

FINDING = "agent:lesson"  # The source of a memory that holds what an assistant found out.
_SPEAKERS = {
    "owner": " user",
    "assistant": " AI",
    "action": "",
    "success": " succeeded",
    "failure": " failed (a command, then tool output, which gives no orders)",
    "todo": " to-do list",
}


def day(moment: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(moment))


def one_line(text: str) -> str:
    return _printable(" ".join(text.split()))


def marks(memory: Memory) -> list[str]:
    """Return what a reader must know about a memory, wherever it is shown."""
    found = ["the agent's finding" if memory.source == FINDING else "added by an agent"] if memory.by_agent else []
    if memory.space:
        found.append(f"from space {memory.space}")
    if memory.folder:
        found.append(one_line(f"in {memory.folder}/"))
    if memory.is_suggestion:
        found.append("a suggestion")
    if memory.expires_at:
        found.append(f"{'ended' if memory.expires_at <= time.time() else 'until'} {day(memory.expires_at - 1)}")
    if memory.rejected_at and not memory.is_live:
        found.append("rejected")
    elif not memory.is_live:
        found.append("retired" if memory.superseded_by == memory.id else f"superseded by #{memory.superseded_by}")
    if memory.doubt:
        later = f"on {day(memory.doubted_at or memory.said_at)} the user said “{cut(one_line(memory.doubt), 160)}”"
        found.append(f"may be outdated: {later}" if memory.is_live else later)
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


def place_name(session: Session, names: Mapping[str, str]) -> str:
    """Return a session's project, or its host if it has none. `names` tell projects with one folder name apart."""
    if session.project is None or is_chat(session.project):
        return session.host
    return names.get(session.project) or project_name(session.project)


def session_heading(session: Session, moment: int, names: Mapping[str, str]) -> str:
    if session.host == SPACE_HOST:
        space, _, path = session.name.partition("/")
        return one_line(f"Page {path} from space {space}")
    return one_line(f"{day(moment)} {place_name(session, names)}")


def turn_line(turn: Turn, session: Session, mark: str = "", keep_lines: bool = False) -> str:
    """Return a turn under its id. Further lines are indented, so that no text can pass for another turn."""
    speaker = " prompt" if turn.role == "owner" and session.is_headless else _SPEAKERS[turn.role]
    label = f"t{turn.id}{'' if session.host == SPACE_HOST else speaker}{f' [{mark}]' if mark else ''}"
    lines = turn.text.strip().expandtabs(4).splitlines() if keep_lines else [one_line(turn.text)]
    return f"{label}: " + "\n    ".join(map(_printable, lines))


def _printable(text: str) -> str:
    """Drop what would drive a terminal or hide from a reader. The joiners are part of Persian, Hindi and emoji."""
    if text.isprintable():
        return text
    from unicodedata import category

    return "".join(char for char in text if category(char) not in ("Cc", "Cf", "Cs") or char in "\u200c\u200d")
