"""Cursor's records. They have no ids and no tool results, and only a prompt may give the time."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from openmem.hosts.cursor.folders import folders_of
from openmem.hosts.parsing import Kind, Parser

_OPENING, _CLOSING = "<user_query>", "</user_query>"
_TIME = re.compile(r"<timestamp>\w+, ([^(<]{1,40}) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)</timestamp>")
_THOUGHTS = "[REDACTED]"  # Stands where the model's thinking was.


class Block(msgspec.Struct, gc=False):
    type: str = ""
    text: str | None = None
    name: str | None = None
    input: msgspec.Raw = msgspec.Raw(b"{}")


class Message(msgspec.Struct, gc=False):
    content: str | list[Block] = ""


class Line(msgspec.Struct, gc=False):
    role: str = ""
    type: str = ""
    message: Message | None = None


class CursorParser(Parser[Line]):
    decoder = msgspec.json.Decoder(Line)
    shell_tools = ("Shell",)
    edit_tools = ("Write", "StrReplace", "Delete", "ApplyPatch")
    todo_tools = ("TodoWrite",)

    def take(self, line: Line) -> Kind:
        if line.role not in ("user", "assistant") or line.message is None:
            return "header" if line.type == "turn_ended" else self.unknown(line.type or line.role)
        if not self.state.session:
            path, folders = Path(self.path), folders_of(self.path)
            self.begin(path.parent.name if path.stem == "transcript" else path.stem, next(iter(folders), None))
            self.state.is_skipped |= any(map(self.excludes, folders))
        content = line.message.content
        blocks = [Block("text", content)] if isinstance(content, str) else content
        if line.role == "user":
            self._prompt("\n".join(block.text for block in blocks if block.type == "text" and block.text))
            return "known"
        for block in blocks:
            if block.type == "tool_use":
                self.call(block.name, block.input, None, "", "")
            elif block.type == "text" and block.text:
                self.say("assistant", block.text.rstrip().removesuffix(_THOUGHTS), None, "")
        return "known"

    def _prompt(self, text: str) -> None:
        if not text:
            return
        # Attached files come before the query, and may hold the same tag.
        context, found, query = text.rpartition(_OPENING)
        query = query.partition(_CLOSING)[0] if found else text
        self.skip_if_driven(query)
        self.state.said_at = 0  # Without a time of its own, the exchange gets the file's.
        self.time_of(_time_in(context))
        self.say("owner", self.typed(query), None, self.made_id(query))


def _time_in(context: str) -> str | None:
    if found := _TIME.search(context):
        local, sign, hours, minutes = found.groups()
        for form in ("%b %d, %Y, %I:%M %p", "%B %d, %Y, %I:%M %p"):
            with suppress(ValueError):
                return f"{datetime.strptime(local, form).isoformat()}{sign or '+'}{hours or '':0>2}:{minutes or '00'}"
    return None
