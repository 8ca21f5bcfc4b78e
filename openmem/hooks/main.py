"""`openmem hook HOST`: answers the event that a host writes to standard input."""

import json
import sys
from typing import Any

from openmem.errors import OpenMemError
from openmem.hooks.session import Session
from openmem.host_names import HOST_NAMES
from openmem.scope import project_of
from openmem.settings import Settings, load_settings

USAGE = f"Usage: openmem hook {{{'|'.join(HOST_NAMES)}}} [--db PATH], with the host's JSON on standard input."
PROMPT_EVENTS = ("UserPromptSubmit", "BeforeAgent")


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


def answer_coding_agent(host: str, event: dict[str, Any], settings: Settings) -> dict[str, Any]:
    name = event.get("hook_event_name") or "SessionStart"
    session = Session(settings, host, event.get("session_id"), project_of(event.get("cwd") or "."))
    texts = []
    if name == "SessionStart" and event.get("source") in ("compact", "clear"):
        session.forget()
    # Gemini CLI has only the prompt hook, so a session's first prompt is its start.
    if name == "SessionStart" or (name == "BeforeAgent" and session.is_new):
        texts.append(session.context())
    prompt = event.get("prompt") or ""
    if name in PROMPT_EVENTS and not prompt.startswith("<task-notification>"):
        texts.append(session.recall(prompt))
    text = "\n\n".join(filter(None, texts))
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}} if text else {}
