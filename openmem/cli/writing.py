"""The verbs that change memories."""

import re
from typing import Any

import click

from openmem.api import valid_id
from openmem.cli.base import Invocation, category_option, completing, project_option, verb
from openmem.cli.output import count, memory_record, memory_row, print_json, print_memories, say
from openmem.errors import OpenMemError
from openmem.models import REACHES

IMPORTANCE_HELP = "From 0 to 1. From 0.9 it is injected first; at 0.2 or less, never."
PROJECT_HELP = 'A folder, a name, or "global".'
SAID = {"added": "Added", "duplicate": "Already known:", "outdated": "Kept as history, since a later one replaces it:"}
reach_option = click.option(
    "--reach",
    metavar="REACH",
    shell_complete=completing(REACHES),
    help="Who is given it: project (agents there), work (every agent) or life (only your assistants).",
)
expires_option = click.option(
    "--expires", metavar="WHEN", help='Its last day: friday, "in 3 weeks", 2027-03-01 or never.'
)


@verb("init")
def init(run: Invocation) -> None:
    """Create the database, adopting OpenMem 1.3's if there is one."""
    path, total = run.memory.init(), run.memory.stats().total_memories
    if run.as_json:
        print_json([{"db_path": path, "total_memories": total}])
    else:
        say(f"The database is ready at {path}, with {count(total, 'memory', 'memories')}.")


@verb("add", free_text=True)
@click.argument("content", metavar="TEXT")
@category_option(default="general")
@click.option("--importance", default=0.5, show_default=True, help=IMPORTANCE_HELP)
@project_option(f"{PROJECT_HELP}  [default: global]")
@reach_option
@expires_option
@click.option("--replaces", metavar="ID", help="A memory that this one outdates.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="May be repeated.")
@click.option("--source", help='Who or what says so; an agent gives "agent".  [default: manual]')
@click.option("--session-id", help="The session that it was said in.")
@click.option(
    "--reconcile/--no-reconcile", default=True, help="Merge it with a duplicate, and replace what it outdates."
)
def add(run: Invocation, replaces: str | None, **details: Any) -> None:
    """Store a memory."""
    if re.fullmatch(r"--?[\w-]+", details["content"]):
        raise click.NoSuchOption(details["content"])
    is_agent = (details["source"] or "").strip().partition(":")[0] == "agent"
    front = run.memory.seen_from(".") if is_agent else run.memory
    run.warn_if_unknown(details["project"], only_if_near=True)
    outcome = front.add(**details, replaces=None if replaces is None else valid_id(replaces))
    action, memory, replaced = outcome.action, outcome.memory, outcome.replaced
    if run.as_json:
        did = {"action": action, "added": action != "duplicate", "replaced": [old.id for old in replaced]}
        print_json([memory_record(memory) | did | {"doubted": [old.id for old in outcome.doubted]}])
        return
    names = run.memory.projects.names() if memory.project else {}
    click.echo(f"{SAID[action]} {memory_row(memory, names)}")
    for old in replaced:
        click.echo(f"Replaced {memory_row(old, names)}")
        say(f"If both are true, `openmem update {old.id} --revive` keeps both.", dim=True)
    for old in outcome.doubted:
        click.echo(f"It may outdate {memory_row(old, names)}")
        say("Both stay until you settle it under Review in `openmem ui`.", dim=True)


@verb("update")
@click.argument("ref", metavar="ID")
@click.argument("content", metavar="[TEXT]", required=False)
@category_option()
@click.option("--importance", type=float, help=IMPORTANCE_HELP)
@project_option(PROJECT_HELP)
@reach_option
@expires_option
@click.option("--tag", "tags", multiple=True, metavar="TAG", help='Replaces its tags; "" leaves none.')
@click.option("--revive", is_flag=True, help="Make a replaced memory live again.")
def update(run: Invocation, ref: str, tags: tuple[str, ...], **changes: Any) -> None:
    """Change a memory. Its earlier wording stays as history."""
    if re.fullmatch(r"[#,\s]*\d[\d#,\s]*", changes["content"] or ""):
        raise OpenMemError(
            f"`update` takes one id, and {changes['content'][:40]!r} would become its text. Update one at a time."
        )
    run.warn_if_unknown(changes["project"], only_if_near=True)
    memory = run.memory.update(valid_id(ref), tags=tags or None, **changes)
    if run.as_json:
        print_memories([memory], as_json=True)
    else:
        click.echo(f"Updated {memory_row(memory, run.memory.projects.names())}")
