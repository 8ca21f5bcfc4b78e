"""Output that is pleasant in a terminal and plain in a pipe."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from openmem.memories.validation import printable
from openmem.models import Memory
from openmem.scope import project_name
from openmem.text.lines import day, marks, one_line

if TYPE_CHECKING:
    from openmem.memories.forgetting import Forgotten

COLOURS = {"fact": "blue", "insight": "magenta", "preference": "green", "correction": "yellow", "event": "cyan"}


def say(text: str = "", err: bool = False, **style: Any) -> None:
    """Print text that may come from a transcript, so that it cannot drive the terminal."""
    click.secho(printable(text), err=err, **style)


def print_json(records: Iterable[dict[str, Any]]) -> None:
    for record in records:
        click.echo(json.dumps(record, ensure_ascii=False, default=str))


def memory_row(memory: Memory) -> str:
    notes = [day(memory.said_at), f"{memory.importance:g}", *([project_name(memory.project)] if memory.project else [])]
    notes += [*(f"#{tag}" for tag in memory.tags), *marks(memory)]
    return " ".join(
        [
            click.style(f"#{memory.id}", bold=True),
            click.style(f"[{memory.category}]", fg=COLOURS.get(memory.category)),
            click.style(one_line(memory.content), strikethrough=not memory.is_live or None),
            click.style(one_line(f"({', '.join(notes)})"), dim=True),
        ]
    )


def print_memories(memories: list[Memory], as_json: bool = False, if_none: str = "", err: bool = False) -> None:
    if as_json:
        print_json(memory._asdict() for memory in memories)
    elif memories:
        click.echo("\n".join(map(memory_row, memories)), err=err)
    elif if_none:
        say(if_none, err=True, dim=True)


def print_forgotten(forgotten: "Forgotten") -> None:
    for memory in forgotten.left_in_history:
        say(f"The earlier #{memory.id} stays in history; `openmem update {memory.id} --revive` brings it back.")
    if forgotten.still_in:
        say("The words are still in:")
        for path in forgotten.still_in:
            say(f"  {path}")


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
