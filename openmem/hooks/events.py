"""A coding agent's hook event, whatever its host calls the parts, and the answer in the form that the host takes."""

from typing import Any, NamedTuple

_KINDS = {
    "sessionstart": "start",
    "userpromptsubmit": "prompt",
    "beforeagent": "prompt",
    "beforesubmitprompt": "prompt",
    "posttoolusefailure": "output",
    "posttooluse": "output",
    "aftertool": "output",
    "stop": "end",
    "afteragent": "end",
}


class Event(NamedTuple):
    kind: str | None  # start, prompt, output (of a command that may have failed) or end (of a turn)
    name: str
    session: str | None
    folder: str
    text: str  # The prompt or the output.
    transcript: str | None
    is_afresh: bool  # The agent no longer has what it was given.


def read_event(fields: dict[str, Any]) -> Event:
    name = fields.get("hook_event_name") or "SessionStart"
    kind = _KINDS.get(name.lower())
    text = (fields.get("prompt") or "") if kind == "prompt" else _output(fields) if kind == "output" else ""
    return Event(
        kind=kind,
        name=name,
        session=fields.get("session_id") or fields.get("conversation_id"),
        folder=fields.get("cwd") or next(iter(fields.get("workspace_roots") or ()), "."),
        text=text.encode(errors="replace").decode(),  # JSON can carry half a surrogate pair; SQLite cannot.
        transcript=fields.get("transcript_path"),
        is_afresh=fields.get("source") in ("compact", "clear"),
    )


def envelope(host: str, event: Event, text: str) -> dict[str, Any]:
    if host == "cursor":
        return ({"additional_context": text} if text else {}) | ({"continue": True} if event.kind == "prompt" else {})
    if not text:
        return {}
    if host == "copilot-cli":
        return {"additionalContext": text}
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}


def session_file_name(host: str, session: object) -> str:
    plain = "".join(
        letter for letter in f"{host}-{session}" if letter.isascii() and (letter.isalnum() or letter == "-")
    )
    return plain[:200]


def _output(fields: dict[str, Any]) -> str:
    """Return a command's output, unless the host shows that it succeeded. Codex does not say."""
    match fields:
        case {"error": str(text)} | {"tool_response": str(text)}:
            return "" if fields.get("is_interrupt") else text
        case {"tool_response": {"llmContent": str(text)}}:
            return text if "Exit Code: " in text and "Exit Code: 0" not in text else ""
        case {"tool_result": {"text_result_for_llm": str(text)}}:
            return "" if text.rstrip().endswith("exit code 0>") else text
    return ""
