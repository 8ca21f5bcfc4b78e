"""The verbs that read memories."""

from typing import Any

import click

from openmem.api import valid_id
from openmem.cli.base import Invocation, filter_options, project_option, query_from, session_filter_options, verb
from openmem.cli.output import count, memory_record, pause_line, print_json, print_memories, say, size
from openmem.models import Memory
from openmem.text.lines import day

limit_option = click.option("--limit", default=10, show_default=True, help="Show at most this many.")
history_option = click.option("--history", is_flag=True, help="Include replaced memories.")


@verb("search", free_text=True)
@click.argument("query", nargs=-1, required=True)
@limit_option
@history_option
@filter_options
def search(run: Invocation, query: tuple[str, ...], **options: Any) -> None:
    """Find memories, one a line. Any text is a query; `deploy*` is a prefix."""
    found = run.memory.search(query_from(query), **options)
    _print(run, found, options, "No memory matches. `openmem recall` searches the conversations too.")


@verb("recall", free_text=True)
@click.argument("question", nargs=-1, required=True)
@click.option("--max-chars", default=4000, show_default=True, help="The size of the answer.")
@filter_options
def recall(run: Invocation, question: tuple[str, ...], **options: Any) -> None:
    """Show the memories and excerpts that best answer a question."""
    text = run.memory.recall(query_from(question), **options)
    if text or run.as_json:
        run.report({"text": text}, text)
    if not text:
        _explain_nothing(run, options, "Nothing stored bears on that.")


@verb("list")
@limit_option
@click.option("--order", default="importance", show_default=True, help="By importance, recent or access.")
@history_option
@filter_options
def list_(run: Invocation, **options: Any) -> None:
    """List memories, the most important first."""
    is_narrowed = any(options[name] for name in ("category", "tag", "host", "since", "until"))
    nothing = "No memory fits these filters." if is_narrowed else "No memories here yet. `openmem add TEXT` stores one."
    _print(run, run.memory.list(**options), options, nothing)


def _print(run: Invocation, memories: list[Memory], filters: dict[str, Any], if_none: str) -> None:
    print_memories(memories, run.as_json, run.names if any(memory.project for memory in memories) else {})
    if not memories:
        _explain_nothing(run, filters, if_none)


def _explain_nothing(run: Invocation, filters: dict[str, Any], otherwise: str) -> None:
    if not run.warn_if_unknown(filters["project"]):
        run.hint(otherwise)


@verb("get")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
def get(run: Invocation, ids: tuple[str, ...]) -> None:
    """Open a memory (12), an excerpt (t345) or a session."""
    if run.as_json:
        print_json([_record(run, ref) for ref in ids])
    else:
        say("\n\n".join(map(run.memory.describe, ids)))


def _record(run: Invocation, ref: str) -> dict[str, Any]:
    if not ref.removeprefix("#").isdecimal():
        return {"id": ref, "text": run.memory.describe(ref)}
    lists = run.memory.get(valid_id(ref))._asdict()
    return memory_record(lists.pop("memory")) | {
        name: [item._asdict() for item in items] for name, items in lists.items()
    }


@verb("recent")
@click.option("--limit", default=5, show_default=True, help="Show at most this many sessions.")
@project_option("Only this project: a folder or a name.  [default: all]")
@session_filter_options
def recent(run: Invocation, **options: Any) -> None:
    """Show what was done lately and what is left, the newest session first."""
    works = run.memory.recent(**options)
    if run.as_json:
        print_json(work._asdict() | {"session": work.session._asdict()} for work in works)
    elif works:
        say(run.memory.render_recent(works))
    if not works:
        _explain_nothing(run, options, "No work is recorded for that. `openmem compress` reads new sessions.")


@verb("context")
@project_option('A folder, a name or "global".  [default: this folder]', default=".")
def context(run: Invocation, project: str) -> None:
    """Print OPENMEM.md, which agents get at session start."""
    text = run.memory.context(project)
    run.report({"text": text}, text)
    if project != ".":
        run.warn_if_unknown(project)


@verb("stats")
@filter_options
def stats(run: Invocation, **filters: Any) -> None:
    """Count what is stored."""
    figures, totals = run.memory.stats(**filters), run.memory.browse.totals()
    sessions, turns, saved = totals
    run.warn_if_unknown(filters["project"])
    if run.as_json:
        print_json([figures._asdict() | totals._asdict()])
        return
    dates = f", from {day(figures.oldest_memory)} to {day(figures.newest_memory or 0)}" if figures.oldest_memory else ""
    say(count(figures.total_memories, "memory", "memories") + dates, bold=True)
    for category, number in figures.by_category.items():
        say(f"  {category:<12}{number:>7,}")
    say(f"{count(sessions, 'session')} with {count(turns, 'turn')}; {size(saved)} saved by reducing transcripts")
    say(f"Database: {figures.db_path}")
    if end := run.memory.paused_until():
        say(pause_line(end), fg="yellow")
