"""Builds the transcripts of Copilot CLI."""

import sqlite3
import uuid
from contextlib import closing

from tests.transcripts.base import RESULTS, Transcript, iso


class Copilot(Transcript):
    """Options: `headless`, `branch`. `extra` goes into an event's data."""

    def begin(self):
        self.path = self.home / ".copilot/session-state" / self.session / "events.jsonl"
        context = {"cwd": self.folder, "branch": self.options.get("branch")}
        self.add(self.event("session.start", sessionId=self.session, context=context))
        if self.options.get("headless"):
            self.add(self.event("system.message", content="You are running in non-interactive mode."))

    def event(self, kind, own=None, **data):
        return {"type": kind, "data": data, "id": own or str(uuid.uuid4()), "timestamp": iso(self.now)}

    def record(self, kind, text, own, extra):
        def called(name, **arguments):
            return self.event("tool.execution_start", own, toolCallId=own, toolName=name, arguments=arguments)

        if kind in RESULTS:
            content = f"{text}\n<shellId: 0 completed with exit code {RESULTS.index(kind)}>"
            return self.event("tool.execution_complete", own, toolCallId=self.last, result={"content": content})
        if kind == "todo":
            with closing(sqlite3.connect(self.path.with_name("session.db"))) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS todos (title, status)")
                database.execute("INSERT INTO todos VALUES (?, 'pending')", (text,))
        return {
            "owner": self.event("user.message", own, content=text, **extra),
            "assistant": self.event("assistant.message", own, content=text),
            "ran": called("bash", command=text),
            "edited": called("edit", path=text),
            "todo": called("sql", query="INSERT INTO todos VALUES ('a', 'pending')"),
        }[kind]

    def rewind(self, keep):
        content = self.path.read_bytes()
        self.path.write_bytes(content[: content.rfind(b"\n", 0, content.find(self.ids[keep].encode())) + 1])
        return self
