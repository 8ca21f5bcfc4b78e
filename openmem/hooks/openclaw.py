"""Answers OpenClaw's bootstrap hook and our plugin. An empty answer gives nothing and permits nothing."""

from typing import Any

from openmem.hooks.session import Session
from openmem.hosts.openclaw.access import owners_project
from openmem.models import HOUR
from openmem.settings import Settings
from openmem.storage.store import Store


def answer_openclaw(event: dict[str, Any], settings: Settings) -> dict[str, Any]:
    project = owners_project(event, settings)
    if project is None:
        return {}
    if event.get("hook_event_name") == "before_tool_call":
        from openmem.hosts.openclaw.passes import issue_pass

        return {"pass": issue_pass(settings, project)}
    if event.get("hook_event_name") == "agent_end":
        from openmem.hooks.end_of_turn import report_end

        report_end(settings, "openclaw", event.get("sessionId"), None)
        return {}
    if not (store := Store.open_to_read(settings.db)):
        return {"isOwners": True, "context": "", "recall": ""}
    # The host builds its prompt afresh on every turn, and its main session never ends.
    session = Session(store, settings, f"openclaw-{event['agentId']}", event.get("sessionId", "none"), project, HOUR)
    context, prompt = session.context(remember=False), event.get("prompt", "").encode(errors="replace").decode()
    return {"isOwners": True, "context": context, "recall": session.for_prompt(prompt)}
