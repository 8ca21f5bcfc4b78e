"""Builders of each host's transcripts.

    chat = write("claude-code", home, ["I prefer tabs.", ("assistant", "Noted."), ("ran", "make")], start)
    chat.append(["One more thing."], start + 3600)

A turn is the owner's text, or a pair of a kind and a text. The kinds are `owner`, `assistant`, `ran`, `edited`,
`output` (of the tool before it), `error` (the same, of a command that failed) and `todo` (a list of one open item).
Turns are `STEP` seconds apart, and a file's time is that of its last turn.
"""

from tests.transcripts.base import START, STEP, iso
from tests.transcripts.claude_code import ClaudeCode
from tests.transcripts.codex import Codex
from tests.transcripts.copilot_cli import Copilot
from tests.transcripts.cursor import Cursor
from tests.transcripts.gemini_cli import Gemini
from tests.transcripts.openclaw import OpenClaw, OpenClawDatabase, Pi, sent_by
from tests.transcripts.opencode import Opencode

__all__ = ["BUILDERS", "START", "STEP", "iso", "sent_by", "write"]

BUILDERS = {
    "openclaw": OpenClaw,
    "openclaw-sqlite": OpenClawDatabase,
    "claude-code": ClaudeCode,
    "codex": Codex,
    "gemini-cli": Gemini,
    "opencode": Opencode,
    "copilot-cli": Copilot,
    "pi": Pi,
    "cursor": Cursor,
}


def write(host, home, turns, start=START, **options):
    """Write a transcript where `host` keeps it. Every host takes `session` and `folder`; see the classes for more."""
    return BUILDERS[host](home, start, **options).append(turns)
