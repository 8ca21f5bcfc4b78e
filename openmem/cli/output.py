"""Output that is pleasant in a terminal and plain in a pipe."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from openmem.api import UNTIL_RESUMED, printable
from openmem.models import Memory, Session
from openmem.scope import project_name
from openmem.text.lines import day, marks, one_line

if TYPE_CHECKING:
    from openmem.api import Project

COLOURS = {"fact": "blue", "insight": "magenta", "preference": "green", "correction": "yellow", "event": "cyan"}


def say(text: str = "", err: bool = False, **style: Any) -> None:
    """Print text that may come from a transcript, so that it cannot drive the terminal."""
    click.secho(printable(text), err=err, **style)


def print_json(records: Iterable[dict[str, Any]]) -> None:
    for record in records:
        click.echo(json.dumps(record, ensure_ascii=False, default=str))


def memory_row(memory: Memory, names: Mapping[str, str] = {}) -> str:
    """Return a memory on one line. `names` tells apart the projects whose folders have one name."""
    reach: list[str] = [] if memory.reach == "project" else [memory.reach]
    reach += [f"project {_name(memory.project, names)}"] if memory.project else []
    notes = [day(memory.said_at), f"{memory.importance:g}", *reach]
    notes += [*(f"#{tag}" for tag in memory.tags), *marks(memory)]
    return " ".join(
        [
            click.style(f"#{memory.id}", bold=True),
            click.style(f"[{memory.category}]", fg=COLOURS.get(memory.category)),
            click.style(one_line(memory.content), strikethrough=not memory.is_live or None),
            click.style(one_line(f"({', '.join(notes)})"), dim=True),
        ]
    )


def memory_record(memory: Memory) -> dict[str, Any]:
    return memory._asdict() | {"reach": memory.reach}


def print_memories(
    memories: list[Memory], as_json: bool = False, names: Mapping[str, str] = {}, err: bool = False
) -> None:
    if as_json:
        print_json(map(memory_record, memories))
    elif memories:
        click.echo("\n".join(memory_row(memory, names) for memory in memories), err=err)


def session_row(session: Session, names: Mapping[str, str]) -> str:
    date = day(session.active_at) if session.active_at else ""
    project = session.project and _name(session.project, names)
    return "  ".join(
        one_line(column) for column in (session.name, session.host, date, project, session.title) if column
    )


def holdings(project: "Project") -> str:
    return f"{count(project.memories, 'memory', 'memories')} and {count(project.sessions, 'session')} of {project.name}"


def pause_line(end: int) -> str:
    if end == UNTIL_RESUMED:
        return "Paused: nothing that you say is remembered until `openmem resume`."
    return (
        f"Paused: nothing that you say is remembered until {time.strftime('%a %Y-%m-%d %H:%M', time.localtime(end))}."
    )


def _name(project: str, names: Mapping[str, str]) -> str:
    return names.get(project) or project_name(project)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def size(amount: int) -> str:
    return f"{amount / 1e6:,.1f} MB" if amount >= 1e6 else f"{max(amount, 0) / 1e3:.0f} kB"


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function that takes a label, how many are done, and of how many. Only a terminal shows it."""
    if not sys.stderr.isatty():
        yield lambda label, done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda label, done, total: bar.update(task, description=label, completed=done, total=total)
