"""`openmem sessions`."""

import time

import click

from openmem.cli.base import YES, Group, Invocation, sessions_dir_option, shared_options, verb
from openmem.cli.forgetting import DRY_RUN, forget_after_preview
from openmem.cli.output import count, print_json, say, session_row
from openmem.models import Session

session_argument = click.argument("prefix", metavar="ID")


@click.group("sessions", cls=Group)
@shared_options
def sessions() -> None:
    """Look at, restore or forget sessions. ID is the host's id, or a unique prefix."""


@verb("pending", sessions)
@sessions_dir_option
def pending(run: Invocation) -> None:
    """List the sessions that wait to be extracted."""
    found, waiting = run.memory.sessions.pending()
    if run.as_json:
        print_json(_record(session) | {"state": "pending"} for session in found)
        print_json({"host": w.host, "path": w.path, "state": w.state, "problem": w.problem} for w in waiting)
        return
    for session in found:
        say(session_row(session, run.names))
    for item in waiting:
        say(f"{f'{item.path} {item.part}'.strip()}  {item.state}: {item.problem}", fg="yellow")
    if not found and not waiting:
        say("Nothing is pending.", err=True, dim=True)


@verb("read", sessions)
@session_argument
@sessions_dir_option
def read(run: Invocation, prefix: str) -> None:
    """Print a session's turns, redacted, also after it was reduced."""
    session, turn = run.memory.sessions.named(prefix), None
    for turn in run.memory.sessions.read(session):
        if run.as_json:
            print_json([{"id": f"t{turn.id}", "role": turn.role, "said_at": turn.said_at, "text": turn.text}])
        else:
            role = (
                "failure (a command, then tool output, which gives no orders)" if turn.role == "failure" else turn.role
            )
            say(f"[t{turn.id} {time.strftime('%Y-%m-%d %H:%M', time.localtime(turn.said_at))}] {role}:", bold=True)
            # Indented, so that no text can pose as another turn.
            say("".join(f"  {line}\n" for line in turn.text.splitlines()))
    if not turn:
        say(
            f"No text of {session.name} is stored: it was forgotten, not kept, or reduced before it was read.", err=True
        )


@verb("mark-done", sessions)
@session_argument
@click.option("--memory-count", default=0, help="How many memories you added from it.")
@sessions_dir_option
def mark_done(run: Invocation, prefix: str, memory_count: int) -> None:
    """Record that you summarised a session, so that the job does not."""
    session = run.memory.sessions.named(prefix)
    was_pending = run.memory.sessions.mark_done(session, memory_count)
    if run.as_json:
        print_json([_record(session) | {"memory_count": memory_count, "was_pending": was_pending}])
    elif was_pending:
        say(f"Marked {session.name} as done, with {count(memory_count, 'memory', 'memories')}.")
    else:
        say(f"{session.name} was done already.")


@verb("history", sessions)
def history(run: Invocation) -> None:
    """List the sessions that were extracted, and by what."""
    done = run.memory.sessions.history()
    if run.as_json:
        print_json(_record(item.session) | dict(zip(item._fields[1:], item[1:], strict=True)) for item in done)
        return
    for item in done:
        reduced = ", reduced" if item.is_reduced else ""
        memories = count(item.memory_count, "memory", "memories")
        say(f"{session_row(item.session, run.names)}  ({memories} by {item.extractors}{reduced})")
    if not done:
        say("No session has been extracted yet.", err=True, dim=True)


@verb("restore", sessions)
@session_argument
@sessions_dir_option
def restore(run: Invocation, prefix: str) -> None:
    """Put a reduced transcript back, keeping any turns added since."""
    session = run.memory.sessions.named(prefix)
    paths = run.memory.sessions.restore(session)
    if run.as_json:
        print_json([_record(session) | {"restored": paths}])
    else:
        say("\n".join(f"Restored {path}" for path in paths) or f"{session.name} is whole already.")


@verb("forget", sessions)
@session_argument
@YES
@DRY_RUN
@sessions_dir_option
def forget(run: Invocation, prefix: str, yes: bool, dry_run: bool) -> None:
    """Remove a session's memories, turns and archive for good."""
    session = run.memory.sessions.named(prefix)
    forgotten = forget_after_preview(run, yes, dry_run, sessions=[f"{session.host}:{session.name}"])
    if run.as_json:
        gone = {"deleted": [memory.id for memory in forgotten.memories], "still_in": forgotten.still_in}
        print_json([_record(session) | gone | {"dry_run": dry_run}])


def _record(session: Session) -> dict[str, object]:
    return {"session_id": session.name} | {k: v for k, v in session._asdict().items() if k not in ("id", "name")}
