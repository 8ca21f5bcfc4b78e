"""What Codex's front ends and importer write as if the owner or the assistant had said it."""

import re

PLAN = "PLEASE IMPLEMENT THIS PLAN:"  # Front ends send the model's plan back to it as a prompt.
_REQUEST = re.compile(r"^#+ My request(?: for \w+)?:", re.M)
# An editor's context, which comes before the request. Nothing need have been typed after it.
_CONTEXT = re.compile(
    r"\s*# (?:Context from my IDE setup|Files (?:mentioned|pasted) by the user|Selected text|In app browser"
    r"|Response annotations|(?:Diff|Browser) comments|Review findings):"
)
_SCHEDULED = re.compile(r"\s*Automation: .*\nAutomation ID: ")
_SAVED_PROMPT = "/prompts:"
_IMPORTED_TOOL = re.compile(r"\[external_agent_tool_(call|result)\b.*?(?:\[/external_agent_tool_\1\]|\Z)", re.S)
_IMPORTED_MARK = "<EXTERNAL SESSION IMPORTED>"


def request_in(prompt: str) -> str:
    *context, request = _REQUEST.split(prompt)
    if not context and (_CONTEXT.match(prompt) or _SCHEDULED.match(prompt)):
        return ""
    request = request.strip()
    if request.startswith(_SAVED_PROMPT):  # Its template follows the line that was typed.
        line = request.partition("\n")[0].strip()
        return line if " " in line else ""
    return request


def without_imported_tools(text: str) -> str:
    """Codex imports another agent's tool calls and their output as the text of messages."""
    return "" if text == _IMPORTED_MARK else _IMPORTED_TOOL.sub("", text)
