"""`openmem sessions`."""

import time

import click

from openmem.cli.base import Invocation, confirm, sessions_dir_option, shared_options, verb
from openmem.cli.output import count, print_forgotten, print_json, print_memories, say
from openmem.models import Session
from openmem.scope import project_name
from openmem.text.lines import day, one_line

session_argument = click.argument("prefix", metavar="ID")


@click.group("sessions")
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
        say(_row(session))
    for item in waiting:
        say(f"{f'{item.path} {item.part}'.strip()}  {item.state}: {item.problem}", fg="yellow")
    if not found and not waiting:
        say("Nothing is pending.", err=True, dim=True)


@verb("read", sessions)
@session_argument
@sessions_dir_option
def read(run: Invocation, prefix: str) -> None:
    """Print a session's turns, redacted, also after it was reduced."""
    desk = run.memory.sessions
    session, turn = desk.named(prefix), None
    for turn in desk.read(session):
        if run.as_json:
            print_json([{"id": f"t{turn.id}", "role": turn.role, "said_at": turn.said_at, "text": turn.text}])
        else:
            say(f"[t{turn.id} {time.strftime('%Y-%m-%d %H:%M', time.localtime(turn.said_at))}] {turn.role}:", bold=True)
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
    desk = run.memory.sessions
    session = desk.named(prefix)
    was_pending = desk.mark_done(session, memory_count)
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
        say(f"{_row(item.session)}  ({count(item.memory_count, 'memory', 'memories')} by {item.extractors}{reduced})")
    if not done:
        say("No session has been extracted yet.", err=True, dim=True)


@verb("restore", sessions)
@session_argument
@sessions_dir_option
def restore(run: Invocation, prefix: str) -> None:
    """Put a reduced transcript back, keeping any turns added since."""
    desk = run.memory.sessions
    session = desk.named(prefix)
    paths = desk.restore(session)
    if run.as_json:
        print_json([_record(session) | {"restored": paths}])
    else:
        say("\n".join(f"Restored {path}" for path in paths) or f"{session.name} is whole already.")


@verb("forget", sessions)
@session_argument
@click.option("--yes", is_flag=True, help="Do not ask.")
@sessions_dir_option
def forget(run: Invocation, prefix: str, yes: bool) -> None:
    """Remove a session's memories, turns and archive for good."""
    desk = run.memory.sessions
    session = desk.named(prefix)
    memories = desk.memories_only_from(session)
    say(_row(session), err=run.as_json, bold=True)
    print_memories(memories, err=run.as_json)
    confirm(f"Forget its turns, its archive and {count(len(memories), 'memory', 'memories')} for good?", yes)
    forgotten = desk.forget(session)
    if run.as_json:
        print_json([_record(session) | {"deleted": [m.id for m in forgotten.memories], "still_in": forgotten.still_in}])
    else:
        say(f"Forgot {session.name}.")
        print_forgotten(forgotten)


def _row(session: Session) -> str:
    date = day(session.active_at) if session.active_at else ""
    columns = (session.name, session.host, date, session.project and project_name(session.project), session.title)
    return "  ".join(one_line(column) for column in columns if column)


def _record(session: Session) -> dict[str, object]:
    return {"session_id": session.name} | {k: v for k, v in session._asdict().items() if k not in ("id", "name")}
