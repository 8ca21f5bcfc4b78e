"""`openmem hook HOST`: answers the event that a host writes to standard input."""

import json
import os
import sys
from typing import Any

from openmem.errors import OpenMemError
from openmem.hooks.events import Event, envelope, read_event
from openmem.host_names import HOST_NAMES
from openmem.hosts.unattended import note_unattended, started_by
from openmem.settings import Settings, load_settings

USAGE = f"Usage: openmem hook {{{'|'.join(HOST_NAMES)}}} [--db PATH], with the host's JSON on standard input."


def main(arguments: list[str]) -> None:
    """Never fails: to a host, exit status 2 means "block the user's prompt"."""
    try:
        host, db = _parse(arguments)
        event = json.loads(sys.stdin.buffer.read().decode(errors="replace").strip() or "{}")
        settings = load_settings(db=db)
        if host == "openclaw":
            from openmem.hooks.openclaw import answer_openclaw

            answer = answer_openclaw(event, settings)
        else:
            answer = answer_coding_agent(host, event, settings)
        if answer:
            print(json.dumps(answer), flush=True)
    except Exception as error:
        print(f"openmem hook: {error if isinstance(error, OpenMemError) else repr(error)}", file=sys.stderr)


def _parse(arguments: list[str]) -> tuple[str, str | None]:
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    match [word for word in words if word != "--json"]:
        case [host] if host in HOST_NAMES and not sys.stdin.isatty():
            return host, None
        case [host, "--db", db] | ["--db", db, host] if host in HOST_NAMES:
            return host, db
    raise OpenMemError(USAGE)


def answer_coding_agent(host: str, fields: dict[str, Any], settings: Settings) -> dict[str, Any]:
    event = read_event(fields)
    if started_by(os.environ):  # OpenClaw drives coding agents for anyone who writes to it.
        if event.session:
            note_unattended(settings, event.session)
        return envelope(host, event, "")
    # Cursor runs Claude Code's hooks as well as its own.
    is_silent = (
        event.kind is None or (host != "cursor" and "cursor_version" in fields) or settings.excludes(event.folder)
    )
    return envelope(host, event, "" if is_silent else _text_for(host, event, settings))


def _text_for(host: str, event: Event, settings: Settings) -> str:
    if event.kind == "end":
        from openmem.hooks.end_of_turn import report_end

        report_end(settings, host, event.session, event.transcript)
        return ""
    if event.kind == "output" and not event.text:
        return ""
    from openmem.hooks.session import Session

    if not (session := Session.in_folder(settings, host, event.session, event.folder)):
        return ""
    if event.kind == "start" and event.is_afresh:
        session.forget()
    # Gemini CLI has no hook that speaks at the start, so a session's first prompt is its start.
    texts = [session.context()] if event.kind == "start" or (event.name == "BeforeAgent" and session.is_new) else []
    if event.kind == "prompt" and not event.text.startswith("<task-notification>"):
        texts.append(session.for_prompt(event.text))
    elif event.kind == "output":
        texts.append(session.lessons(event.text))
    return "\n\n".join(filter(None, texts))
