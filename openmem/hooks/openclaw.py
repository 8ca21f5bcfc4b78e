"""Answers OpenClaw's bootstrap hook and our plugin. An empty answer gives nothing and permits nothing."""

from typing import Any

from openmem.hooks.session import Session
from openmem.hosts.openclaw.access import owners_project
from openmem.models import HOUR
from openmem.settings import Settings


def answer_openclaw(event: dict[str, Any], settings: Settings) -> dict[str, Any]:
    project = owners_project(event, settings)
    if project is None:
        return {}
    if event.get("hook_event_name") == "before_tool_call":
        from openmem.hosts.openclaw.passes import issue_pass

        return {"pass": issue_pass(settings, project)}
    # The host builds its prompt afresh on every turn, and its main session never ends.
    session = Session(settings, "openclaw", f"{event['agentId']}-{event.get('sessionId')}", project, span=HOUR)
    context = session.context(remember=False)
    return {"isOwners": True, "context": context, "recall": session.recall(event.get("prompt", ""))}
