"""The verbs that move memories in and out."""

from typing import TYPE_CHECKING, Any

import click

from openmem.api import valid_id
from openmem.cli.base import Group, Invocation, filter_options, shared_options, verb
from openmem.cli.output import count, print_json, print_memories, progress_bar, say
from openmem.errors import OpenMemError
from openmem.text.lines import day

if TYPE_CHECKING:
    from openmem.api import Listing, Synced

SHOWN = 20


@verb("export")
@click.option("--format", type=click.Choice(["json", "md"]), default="json", show_default=True)
@filter_options
def export(run: Invocation, **options: Any) -> None:
    """Print every memory: as JSON lines with evidence and history, or as Markdown."""
    for line in run.memory.export(**options):
        click.echo(line)


@verb("import")
@click.argument("path")
@click.option("--dry-run", is_flag=True, help="Show what would be imported, and change nothing.")
@click.option("--project", metavar="PROJECT", help="Put what would be global into this project: a folder or a name.")
def import_(run: Invocation, path: str, dry_run: bool, project: str | None) -> None:
    """Import an export of OpenMem, ChatGPT or Claude.ai, a Markdown list, or an agent's own notes."""
    with progress_bar() as progress:
        result = run.memory.import_memories(path, dry_run, project, progress)
    if run.as_json:
        print_json([result._asdict() | {"added": len(result.added), "dry_run": dry_run}])
        return
    print_memories(result.added if dry_run else result.added[:SHOWN], names={} if dry_run else run.names)
    others = {
        "already known": result.known,
        "updated": result.updated,
        "made history by newer notes": result.replaced,
        "left out because you deleted or corrected them": result.forgotten,
        "left out because you told the service not to remember them": result.withheld,
    }
    taken = count(len(result.added), "memory", "memories")
    if result.conversations is not None:
        taken = f"{count(result.turns, 'new turn')} from {count(result.conversations, 'conversation')}"
    summary = f"{'Would import' if dry_run else 'Imported'} {taken}"
    say("; ".join([summary, *(f"{number:,} {label}" for label, number in others.items() if number)]) + ".")
    if result.turns and not dry_run:
        say(
            "`openmem recall` finds them now. The hourly job extracts memories; `openmem compress --force` does it now."
        )


@click.group("space", cls=Group)
@shared_options
def space() -> None:
    """Share memories with another machine or a team, through git."""


@verb("add", group=space)
@click.argument("name")
@click.argument("url", metavar="GIT_URL")
@click.option("--read-only", is_flag=True, help="Take its memories, and never push to it.")
@click.option("--trusted", is_flag=True, help="Inject its memories into your agents' sessions too.")
@click.option("--mirror", is_flag=True, help="Keep all of your own memories in it. Only for a repository of your own.")
def add(run: Invocation, **details: Any) -> None:
    """Add a space, or change whether it is read-only or trusted."""
    added = run.memory.spaces.add(**details)
    if run.as_json:
        print_json([added._asdict()])
        return
    say(_describe(added))
    if added.is_mirror:
        say(f"The next sync publishes your memories there, {added.waiting:,} so far; `openmem sync` runs one now.")
    else:
        say("`openmem sync` fetches it. Nothing of yours goes there unless you `openmem share` it.")


@verb("list", group=space)
def list_(run: Invocation) -> None:
    """List the spaces."""
    spaces = run.memory.spaces.list()
    if run.as_json:
        print_json(each._asdict() for each in spaces)
    elif spaces:
        say("\n".join(_describe(each) + (f"\n  {each.failure}" if each.failure else "") for each in spaces))
    else:
        say("There are no spaces; add one with `openmem space add NAME GIT_URL`.", err=True, dim=True)


@verb("remove", group=space)
@click.argument("name")
def remove(run: Invocation, name: str) -> None:
    """Leave a space. Other people's memories go; yours and the repository stay."""
    removed = run.memory.spaces.remove(name)
    if run.as_json:
        print_json([{"removed": True, "name": removed.name, "unsent": removed.waiting}])
        return
    say(f"Removed {removed.name}. Your own memories stay, and the repository is as it was.")
    if removed.waiting:
        say(f"It never got your last {count(removed.waiting, 'change')}.")


@verb("share")
@click.argument("refs", metavar="ID...", nargs=-1, required=True)
@click.option("--space", "name", metavar="NAME", help="May be left out when there is only one.")
def share(run: Invocation, refs: tuple[str, ...], name: str | None) -> None:
    """Share memories: their text, never their quotes or sessions."""
    shared = run.memory.spaces.share(map(valid_id, refs), name)
    print_memories(shared, run.as_json, names=run.names)
    if not run.as_json:
        say(f"The next sync publishes {count(len(shared), 'memory', 'memories')}; `openmem sync` runs one now.")


@verb("sync")
@click.argument("name", metavar="[SPACE]", required=False)
def sync(run: Invocation, name: str | None) -> None:
    """Exchange changes with every space, or with one. The hourly job does this too."""
    results = run.memory.spaces.sync(name)
    if not results:
        say("There are no spaces; add one with `openmem space add NAME GIT_URL`.", err=True, dim=True)
    for result in results:
        if run.as_json:
            print_json([vars(result)])
        else:
            _print_synced(result)
    if failures := [result.failure for result in results if result.failure]:
        raise OpenMemError(" ".join(failures))


def _print_synced(result: "Synced") -> None:
    figures = {"received": result.received, "removed": result.removed, "sent": result.sent}
    done = ", ".join(f"{number:,} {label}" for label, number in figures.items() if number)
    if done or not result.failure:
        say(f"{result.space}: {done or 'up to date'}.")
    for note in result.notes:
        say(f"  {note}")
    for line in result.skipped:
        say(line, err=True, fg="yellow")


def _describe(listing: "Listing") -> str:
    facts = ["mirror" if listing.is_mirror else "trusted" if listing.is_trusted else "searched, not injected"]
    facts += ["read-only"] if listing.is_read_only else []
    facts += (
        [count(listing.memories, "memory", "memories"), f"synced {day(listing.synced_at)}"] if listing.synced_at else []
    )
    facts += [f"{listing.waiting:,} to send"] if listing.waiting else []
    return f"{listing.name}  {listing.url}  ({'; '.join(facts)})"
