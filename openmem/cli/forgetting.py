"""Forgetting on the command line: what will go, the question, and what went."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from openmem.api import valid_id
from openmem.cli.base import YES, Invocation, confirm, filter_options, is_interactive, verb
from openmem.cli.output import memory_row, print_json, say, session_row
from openmem.errors import OpenMemError
from openmem.text.lines import cut, one_line
from openmem.text.losses import split_by_loss, summary

if TYPE_CHECKING:
    from openmem.api import Forgotten

SESSIONS_SHOWN = 20
TURN_CHARS = 160
DRY_RUN = click.option("--dry-run", is_flag=True, help="Show what would go, and change nothing.")


@verb("delete")
@click.argument("refs", metavar="[ID]...", nargs=-1)
@click.option("--query", metavar="WORDS", help="Every memory that has all of these words.")
@filter_options
@YES
@DRY_RUN
def delete(run: Invocation, refs: tuple[str, ...], yes: bool, dry_run: bool, **filters: Any) -> None:
    """Forget memories (12) or turns (t345) for good: by id, or by query and filters.

    It shows all that will go, and asks. Given ids, it asks only when its input and output are a terminal.
    """
    if bool(refs) == any(value and value.strip(" *#,") for value in filters.values()):
        raise OpenMemError("Say what to delete: either ids, or --query, --tag, --project and the other filters.")
    turns = [valid_id(ref[1:]) for ref in refs if _is_turn(ref)]
    memories = [valid_id(ref) for ref in refs if not _is_turn(ref)]
    if not refs and not (memories := [memory.id for memory in run.memory.matching(**filters)]):
        run.warn_if_unknown(filters["project"])
        raise OpenMemError(
            "No memory matches, so nothing was deleted. `openmem recall` finds turns, and `delete t345` forgets one."
        )
    yes = yes or (bool(refs) and not is_interactive())
    forgotten = forget_after_preview(run, yes, dry_run, memories=memories, turns=turns)
    if run.as_json:
        common = {"deleted": not dry_run, "still_in": forgotten.still_in}
        print_json({"id": memory.id} | common for memory in forgotten.memories)
        print_json({"id": f"t{turn}"} | common for turn in turns)
    elif filters["project"] and not filters["query"] and forgotten.memories[0].project:
        run.hint("Its conversations stay; `openmem projects forget` removes a whole project.")


def forget_after_preview(run: Invocation, yes: bool, dry_run: bool = False, **target: Any) -> Forgotten:
    """Forget what `OpenMem.forget` takes, listing all of it: before the question if there is one, else afterwards."""
    names = run.names  # A forgotten project has none.
    if dry_run or not yes:
        doomed = run.memory.forget(**target, preview=True)
        _list(doomed, names, err=run.as_json)
        if dry_run:
            say(f"Would delete {_summary(doomed)}.", err=run.as_json)
            return doomed
        confirm(f"Forget {_summary(doomed)} for good?", yes)
    forgotten = run.memory.forget(**target)
    if run.as_json:
        return forgotten
    if yes:
        _list(forgotten, names)
    say(f"Deleted {_summary(forgotten)}.")
    for memory in forgotten.left_in_history:
        say(f"The earlier #{memory.id} stays in history; `openmem update {memory.id} --revive` brings it back.")
    if forgotten.still_in:
        say("\n  ".join(["The words are still in:", *forgotten.still_in]))
    return forgotten


def _list(forgotten: Forgotten, names: dict[str, str], err: bool = False) -> None:
    lines = [f"session {session_row(session, names)}" for session in forgotten.sessions[:SESSIONS_SHOWN]]
    if (more := len(forgotten.sessions) - SESSIONS_SHOWN) > 0:
        lines.append(f"and {more:,} more sessions")
    lines += [memory_row(memory, names) for memory in forgotten.memories]
    lines += [f"a quote of {memory_row(memory, names)}" for memory in forgotten.requoted]
    for turn, left in forgotten.turns:
        lost = " … ".join(split_by_loss(turn.text, left)[1::2])
        lines.append(f"t{turn.id} loses: {cut(one_line(lost), TURN_CHARS)}")
    if lines:
        click.echo("\n".join(lines), err=err)


def _summary(forgotten: Forgotten) -> str:
    return summary(forgotten.memories, forgotten.turns, forgotten.sessions)


def _is_turn(ref: str) -> bool:
    return ref[:1].lower() == "t" and ref[1:].isdecimal()
