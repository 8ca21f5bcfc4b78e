"""Builds the transcripts of opencode."""

import json
import uuid

from tests.transcripts.base import Database, Transcript, todos


class Opencode(Database, Transcript):
    """Options: `headless`, `parent`. A record is a message with its `parts`; `extra` goes into the part."""

    def begin(self):
        self.path = self.home / ".local/share/opencode/opencode.db"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for statement in (
            "PRAGMA journal_mode = WAL",
            "CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory, title, permission,"
            " time_created, time_updated)",
            "CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data)",
            "CREATE INDEX IF NOT EXISTS message_session ON message (session_id, time_created, id)",
            "CREATE TABLE IF NOT EXISTS part (id INTEGER PRIMARY KEY, message_id, data)",
            "CREATE INDEX IF NOT EXISTS part_message ON part (message_id, id)",
        ):
            self.run(statement)
        denied = '[{"permission":"question","pattern":"*","action":"deny"}]' if self.options.get("headless") else None
        values = (self.session, self.options.get("parent"), self.folder, denied, self.now * 1000)
        self.run("INSERT INTO session VALUES (?, ?, ?, 'New session - 1', ?, ?5, ?5)", *values)

    def record(self, kind, text, own, extra):
        def called(name, **arguments):
            state = {"status": "completed", "input": arguments, "output": self.output, "metadata": {"exit": self.code}}
            return {"type": "tool", "tool": name, "state": state}

        part = {
            "owner": {"type": "text", "text": text, **extra},
            "assistant": {"type": "text", "text": text},
            "ran": called("bash", command=text),
            "edited": called("edit", filePath=text),
            "todo": called("todowrite", **todos(text)),
        }.get(kind, {"type": "step-finish"})
        times = {"created": self.now * 1000} | ({} if kind == "owner" else {"completed": self.now * 1000})
        return {"id": own, "role": "user" if kind == "owner" else "assistant", "time": times, "parts": [part]}

    def add(self, *records):
        for record in records:
            own, parts, data = str(uuid.uuid4()), [], record
            if isinstance(record, dict):
                own, parts = record.get("id", own), record.get("parts", [])
                data = json.dumps({name: value for name, value in record.items() if name != "parts"})
            self.run("INSERT INTO message VALUES (?, ?, ?3, ?3, ?)", own, self.session, self.now * 1000, data)
            for part in parts:
                self.run("INSERT INTO part VALUES (NULL, ?, ?)", own, json.dumps(part))
        return self

    def rewind(self, keep):
        for message in self.ids[keep:]:
            self.run("DELETE FROM message WHERE id = ?", message)
        return self
