"""The hourly job, its demonstration, and recovery."""

import os
from typing import TYPE_CHECKING

import click

from openmem.api import OpenMem
from openmem.cli.base import Invocation, sessions_dir_option, verb
from openmem.cli.output import count, memory_row, print_json, print_memories, progress_bar, say, size

if TYPE_CHECKING:
    from openmem.api import Report, Source

SHOWN_PROBLEMS = 10


@verb("compress")
@click.option("--force", is_flag=True, help="Do not wait for a pause in your work, or keep to the model's time budget.")
@click.option("--dry-run", is_flag=True, help="Show the plan and the memories, and change nothing.")
@click.option("--no-wipe", is_flag=True, help="Leave every transcript as it is.")
@click.option("--redo", is_flag=True, help="Let the model redo what the heuristic extracted.")
@click.option("--demo", is_flag=True, help="Run on bundled samples in a temporary folder.")
@sessions_dir_option
def compress(run: Invocation, demo: bool, **options: bool) -> int:
    """Run the hourly job: read transcripts, extract memories, reduce old transcripts."""
    if demo:
        return _demo(run.as_json)
    with progress_bar() as progress:
        report = run.memory.compress(progress, **options)
    if run.as_json:
        print_json([report.figures() | {"memories": [outcome.memory._asdict() for outcome in report.outcomes]}])
    elif options["dry_run"]:
        _print_plan(report)
    elif any(options.values()) or any(map(os.isatty, (0, 1, 2))):  # Otherwise a scheduler is running it.
        _print_summary(report)
    print_waiting(report.waiting)
    for warning in report.warnings[:SHOWN_PROBLEMS]:
        say(warning, err=True, fg="yellow")
    for failure in report.failures[:SHOWN_PROBLEMS]:
        say(failure, err=True, fg="red")
    return 1 if report.failures else 0


def print_waiting(waiting: "list[Source]") -> None:
    for item in waiting[:SHOWN_PROBLEMS]:
        say(f"Waiting, {item.state}: {f'{item.path} {item.part}'.strip()}: {item.problem}", err=True, fg="yellow")
    if len(waiting) > SHOWN_PROBLEMS:
        say(f"And {len(waiting) - SHOWN_PROBLEMS:,} more; `openmem sessions pending` lists them.", err=True)


def _print_summary(report: "Report") -> None:
    corrupt = f"; skipped {count(report.corrupt_lines, 'corrupt line')}" if report.corrupt_lines else ""
    say(f"Read {count(report.turns_stored, 'new turn')} from {count(report.transcripts_read, 'transcript')}{corrupt}.")
    if report.stretches:
        by = " and ".join(name for name in report.stretches if name != "none") or "no extractor"
        found = count(report.added, "new memory", "new memories")
        found += f", {report.duplicates:,} already known, {report.replaced:,} replaced"
        found += f", {report.reworded:,} reworded" if report.reworded else ""
        kept = report.added or report.duplicates or report.replaced or report.reworded
        stretches = count(report.stretches.total(), "stretch", "stretches")
        say(f"Extracted {stretches} ({by}): {found if kept else 'nothing to keep'}.")
    if report.stretches_pending:
        say(f"Left {count(report.stretches_pending, 'stretch', 'stretches')} pending for the next run.")
    if report.bytes_saved:
        say(f"Archived and reduced {count(len(report.reduced), 'transcript')}, saving {size(report.bytes_saved)}.")
    if report.skipped:
        say(f"Waiting, because {report.skipped}.")


def _print_plan(report: "Report") -> None:
    say("Dry run: nothing was changed. A real run would have done this.", bold=True)
    _print_summary(report)
    for outcome in report.outcomes:
        click.echo(f"  {'known' if outcome.action == 'duplicate' else 'add':<8}{memory_row(outcome.memory)}")
        for old in outcome.replaced:
            click.echo(f"  replace {memory_row(old)}")
    for path in report.reduced:
        say(f"  reduce  {path}")


def _demo(as_json: bool) -> int:
    demo = OpenMem.demo()
    if as_json:
        print_json(
            [demo.report.figures() | {"memories": [m._asdict() for m in demo.memories], "context": demo.context}]
        )
        return 0
    say("The hourly job, on sample transcripts in a temporary folder", bold=True)
    _print_summary(demo.report)
    say("\nThe memories", bold=True)
    print_memories([memory for memory in demo.memories if memory.is_live])
    by_id = {memory.id: memory for memory in demo.memories}
    for old in (memory for memory in demo.memories if memory.superseded_by not in (None, memory.id)):
        say("\nA correction replaced its predecessor, which stays as history", bold=True)
        click.echo(f"was {memory_row(old)}\nnow {memory_row(by_id[old.superseded_by or 0])}")
    say("\nOPENMEM.md, as an agent gets it at session start", bold=True)
    say(demo.context)
    return 0


@verb("recover")
def recover(run: Invocation) -> None:
    """Rebuild a damaged database from its readable parts and its backup."""
    result = run.memory.recover()
    if run.as_json:
        print_json([result._asdict()])
        return
    helped = f", with the backup {result.backup}" if result.backup else ""
    say(f"Recovered {count(result.memories, 'memory', 'memories')} and {count(result.turns, 'turn')}{helped}.")
    if result.damaged:
        _print_losses(result.lost)
    if not result.kept_conversations:
        say("The next run reads the transcripts again; `openmem sessions restore` lets it read a reduced one.")
    if result.damaged:
        advice = "keep it, since it may hold parts of what was lost" if result.holds_more else "you can delete it"
        say(f"The damaged file is now {result.damaged}; {advice}.")


def _print_losses(lost: dict[str, int | None]) -> None:
    counted = [f"{count(number, 'row')} of {table}" for table, number in lost.items() if number]
    unsure = [table for table, number in lost.items() if number is None]
    if counted:
        say(f"Lost: {', '.join(counted)}.", fg="yellow")
    if unsure:
        say(f"Perhaps lost, in numbers that cannot be told: rows of {', '.join(unsure)}.", fg="yellow")
    if not lost:
        say("No row is missing.")
