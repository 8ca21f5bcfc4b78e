"""Builds the transcripts of Cursor."""

import json
import re
from datetime import UTC, datetime

from tests.transcripts.base import RESULTS, Transcript, todos


class Cursor(Transcript):
    def begin(self):
        project = self.home / ".cursor/projects" / re.sub("[^A-Za-z0-9]", "-", self.folder[1:])
        self.path = project / "agent-transcripts" / self.session / f"{self.session}.jsonl"
        self.add()
        (project / ".workspace-trusted").write_text(json.dumps({"workspacePath": self.folder}))

    def record(self, kind, text, own, extra):
        if kind in RESULTS:
            return {"type": "turn_ended", "status": "success"}
        time = f"{datetime.fromtimestamp(self.now, UTC):%A, %b %d, %Y, %I:%M %p} (UTC)"
        block = {
            "owner": {"type": "text", "text": f"<timestamp>{time}</timestamp>\n<user_query>\n{text}\n</user_query>"},
            "assistant": {"type": "text", "text": text},
            "ran": {"type": "tool_use", "name": "Shell", "input": {"command": text}},
            "edited": {"type": "tool_use", "name": "StrReplace", "input": {"path": text}},
            "todo": {"type": "tool_use", "name": "TodoWrite", "input": todos(text)},
        }[kind]
        return {"role": "user" if kind == "owner" else "assistant", "message": {"content": [block]}}
