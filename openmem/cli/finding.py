"""The verbs that read memories."""

from typing import Any

import click

from openmem.cli.base import Invocation, filter_options, query_from, verb
from openmem.cli.output import count, print_json, print_memories, say, size
from openmem.memories.validation import valid_id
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
    print_memories(found, run.as_json, "No memory matches. `openmem recall` searches the conversations too.")


@verb("recall", free_text=True)
@click.argument("question", nargs=-1, required=True)
@click.option("--max-chars", default=4000, show_default=True, help="The size of the answer.")
@filter_options
def recall(run: Invocation, question: tuple[str, ...], **options: Any) -> None:
    """Show the memories and excerpts that best answer a question."""
    text = run.memory.recall(query_from(question), **options)
    if run.as_json:
        print_json([{"text": text}])
    else:
        say(text or "Nothing stored bears on that.", err=not text)


@verb("list")
@limit_option
@click.option("--order", default="importance", show_default=True, help="By importance, recent or access.")
@history_option
@filter_options
def list_(run: Invocation, **options: Any) -> None:
    """List memories, the most important first."""
    print_memories(run.memory.list(**options), run.as_json, "No memories here yet. `openmem add TEXT` stores one.")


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
    memory: dict[str, Any] = lists.pop("memory")._asdict()
    return memory | {name: [item._asdict() for item in items] for name, items in lists.items()}


@verb("context")
@click.option("--project", default=".", help='A folder, a name or "global".  [default: this folder]')
def context(run: Invocation, project: str) -> None:
    """Print OPENMEM.md, which agents get at session start."""
    text = run.memory.context(project)
    if run.as_json:
        print_json([{"text": text}])
    else:
        say(text)


@verb("stats")
@filter_options
def stats(run: Invocation, **filters: Any) -> None:
    """Count what is stored."""
    figures, store = run.memory.stats(**filters), run.memory._store
    sessions = sum(number for number, _ in store.sessions.by_host().values())
    turns, saved = store.turns.count(), store.archives.bytes_saved()
    if run.as_json:
        print_json([figures._asdict() | {"sessions": sessions, "turns": turns, "bytes_saved": saved}])
        return
    dates = f", from {day(figures.oldest_memory)} to {day(figures.newest_memory or 0)}" if figures.oldest_memory else ""
    say(count(figures.total_memories, "memory", "memories") + dates, bold=True)
    for category, number in figures.by_category.items():
        say(f"  {category:<12}{number:>7,}")
    say(f"{count(sessions, 'session')} with {count(turns, 'turn')}; {size(saved)} saved by reducing transcripts")
    say(f"Database: {figures.db_path}")
