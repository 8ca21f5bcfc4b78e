"""Builds the transcripts of OpenClaw and pi."""

import json
import uuid

import zstandard

from tests.transcripts.base import Database, Transcript, iso, todos


class OpenClaw(Transcript):
    """The JSONL store. Options: `agent`, and `key` for the session's key after `agent:<id>:`."""

    SHELL = "exec"

    def begin(self):
        self.agent = self.options.get("agent", "main")
        self.key = f"agent:{self.agent}:{self.options.get('key', f'explicit:{self.session}')}"
        self.folder = str(self.home / ".openclaw/workspace")
        self.create(self.home / ".openclaw/agents" / self.agent)
        self.add({"type": "session", "version": 3, "id": self.session, "timestamp": iso(self.now), "cwd": self.folder})

    def create(self, agent):
        self.path = agent / f"sessions/{self.session}.jsonl"
        if "key" in self.options:
            index = self.add().path.with_name("sessions.json")
            entries = json.loads(index.read_text()) if index.exists() else {}
            index.write_text(json.dumps(entries | {self.key: {"sessionId": self.session}}))

    def record(self, kind, text, own, extra):
        def called(name, **arguments):
            return {
                "role": "assistant",
                "content": [{"type": "toolCall", "id": own, "name": name, "arguments": arguments}],
            }

        def result(output, is_error):
            content = [{"type": "text", "text": output}]
            return {"role": "toolResult", "toolCallId": self.last, "content": content, "isError": is_error}

        message = {
            "owner": {"role": "user", "content": text},
            "assistant": {"role": "assistant", "content": [{"type": "text", "text": text}]},
            "ran": called(self.SHELL, command=text),
            "edited": called("edit", path=text),
            "output": result(text, False),
            "error": result(f"{text}\n\nCommand exited with code 1", True),
            "todo": called("update_plan", **todos(text, "step", "plan")),
        }[kind]
        return {
            "type": "message",
            "id": own,
            "parentId": self.last,
            "timestamp": iso(self.now),
            "message": message | extra,
        }

    def note(self, kind, **fields):
        """Append a record that is no turn, such as a `reset` or a `compaction`."""
        parent, self.last = self.last, str(uuid.uuid4())
        return self.add({"type": kind, "id": self.last, "parentId": parent, "timestamp": iso(self.now), **fields})

    def rewind(self, keep):
        target = self.parents[keep]
        self.note("leaf", targetId=target)
        self.last = target
        return self


class OpenClawDatabase(Database, OpenClaw):
    """The SQLite store. Option: `schema`, 19 or 23; in 23, large events are packed."""

    def create(self, agent):
        self.path = agent / "agent/openclaw-agent.sqlite"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.packs = self.options.get("schema", 23) == 23
        self.run("PRAGMA journal_mode = WAL")
        self.run("CREATE TABLE IF NOT EXISTS session_windows (session_id TEXT PRIMARY KEY, session_key, chat_type)")
        self.run("CREATE TABLE IF NOT EXISTS transcript_rewrite_watermarks (session_id TEXT PRIMARY KEY, generation)")
        self.run(
            "CREATE TABLE IF NOT EXISTS transcript_events (session_id TEXT, seq INTEGER, event_json TEXT,"
            f"{' event_zstd BLOB,' if self.packs else ''} PRIMARY KEY (session_id, seq))"
        )
        self.run("INSERT INTO session_windows VALUES (?, ?, NULL)", self.session, self.key)
        self.run("INSERT INTO transcript_rewrite_watermarks VALUES (?, 'first')", self.session)

    def add(self, *records):
        for record in records:
            event = record.decode() if isinstance(record, bytes) else json.dumps(record)
            is_packed = self.packs and len(event) >= 1024
            self.run(
                f"INSERT INTO transcript_events (session_id, seq, {'event_zstd' if is_packed else 'event_json'})"
                " SELECT ?1, coalesce(max(seq) + 1, 0), ?2 FROM transcript_events WHERE session_id = ?1",
                self.session,
                zstandard.compress(event.encode()) if is_packed else event,
            )
        return self


class Pi(OpenClaw):
    """Option: `headless`, as our extension records it."""

    SHELL = "bash"

    def begin(self):
        project = f"--{self.folder.strip('/').replace('/', '-')}--"
        self.path = (
            self.home / ".pi/agent/sessions" / project / f"{iso(self.now).replace(':', '-')}_{self.session}.jsonl"
        )
        self.add({"type": "session", "version": 3, "id": self.session, "timestamp": iso(self.now), "cwd": self.folder})

    def record(self, kind, text, own, extra):
        if kind == "owner" and self.options.get("headless"):
            self.note("custom", customType="openmem-headless")
        return super().record(kind, text, own, extra)

    def rewind(self, keep):
        self.last = self.parents[keep]
        return self


def sent_by(sender_id, is_owner, channel="telegram"):
    """Return the `extra` of an OpenClaw message that came over a channel."""
    return {"__openclaw": {"senderIsOwner": is_owner, "senderId": sender_id, "transport": {"channel": channel}}}
