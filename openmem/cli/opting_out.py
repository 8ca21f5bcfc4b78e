"""The verbs that keep a place or a time out of the memory."""

import shlex
from contextlib import suppress

import click

from openmem.api import UNTIL_RESUMED
from openmem.cli.base import Invocation, NotConfirmed, is_interactive, verb
from openmem.cli.forgetting import forget_after_preview
from openmem.cli.output import holdings, pause_line, say


@verb("exclude")
@click.argument("patterns", metavar="[FOLDER]...", nargs=-1, type=click.Path(readable=False))
@click.option("--forget", is_flag=True, help="Also forget what was read there, without asking.")
@click.option("--remove", is_flag=True, help="Stop excluding it.")
def exclude(run: Invocation, patterns: tuple[str, ...], forget: bool, remove: bool) -> None:
    """Read, give and write nothing in a folder, or list what is excluded.

    FOLDER may be a quoted pattern, such as '~/clients/*'.
    """
    if (not patterns and (forget or remove)) or (forget and remove):
        raise click.UsageError("Give a folder, and either --forget or --remove")
    if not patterns:
        _list_exclusions(run)
    for pattern in patterns:
        if remove:
            run.memory.config.include(pattern)
            run.report({"exclude": pattern, "removed": True}, f"{pattern} is no longer excluded.")
        else:
            _exclude(run, pattern, forget)


def _list_exclusions(run: Invocation) -> None:
    idle = run.memory.idle_exclusions()
    for pattern in run.memory.settings.exclude:
        note = "  (matches no folder)" if pattern in idle else ""
        run.report({"exclude": pattern, "matches": pattern not in idle}, f"{pattern}{note}")
    if not run.memory.settings.exclude:
        run.hint("Nothing is excluded. `openmem exclude FOLDER` keeps a folder out.")


def _exclude(run: Invocation, pattern: str, forget: bool) -> None:
    stored = run.memory.exclude(pattern)
    added = run.memory.settings.exclude[-1]
    record = {"exclude": added, "stored": [project.key for project in stored]}
    run.report(record, f"Excluded {added}. Nothing more is read, given or written there.")
    if added in run.memory.idle_exclusions():
        say("It matches no folder so far; check the spelling.", err=True, fg="yellow")
    for project in stored:
        say(f"Stored from before: {holdings(project)}.", err=True)
        if forget or (is_interactive() and not run.as_json):
            with suppress(NotConfirmed):
                forget_after_preview(run, yes=forget, project=project.key)
                continue
        say(f"That stays; `openmem projects forget {shlex.quote(project.name)}` removes it.", err=True)


@verb("pause")
@click.argument("until", metavar="[TIME]", nargs=-1)
def pause(run: Invocation, until: tuple[str, ...]) -> None:
    """Remember nothing that you say for a time ("2h", "until friday"), or until `openmem resume`."""
    end = run.memory.pause(" ".join(until).removeprefix("for ") or None)
    run.report({"paused": True, "until": None if end == UNTIL_RESUMED else end}, pause_line(end))


@verb("resume")
def resume(run: Invocation) -> None:
    """End a pause. What was said during it stays out."""
    was_paused = run.memory.paused_until() is not None
    run.memory.resume()
    run.report({"paused": False, "was_paused": was_paused}, "Remembering again." if was_paused else "Not paused.")
