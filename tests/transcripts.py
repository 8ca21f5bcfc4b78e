"""Builders of each host's transcripts.

    chat = write("claude-code", home, ["I prefer tabs.", ("assistant", "Noted."), ("ran", "make")], start)
    chat.append(["One more thing."], start + 3600)

A turn is the owner's text, or a pair of a kind and a text. The kinds are `owner`, `assistant`, `ran`, `edited`,
`output` (of the tool before it), `error` (the same, of a command that failed) and `todo` (a list of one open item).
Turns are `STEP` seconds apart, and a file's time is that of its last turn.
"""

import hashlib
import json
import os
import re
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import zstandard

START = 1_790_000_000
STEP = 10
RESULTS = ("output", "error")


def iso(moment):
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def todos(text, words="content", name="todos"):
    return {name: [{words: text, "status": "pending"}]}


class Transcript:
    """`path` and `session` name it; `ids` has the id of each record that a turn made, and `last` the latest."""

    def __init__(self, home, start=START, session=None, folder=None, **options):
        self.home, self.now, self.options = Path(home), int(start), options
        self.session = session or str(uuid.uuid4())
        self.folder = str(folder or self.home / "app")
        self.ids, self.parents, self.last = [], [], None
        self.code, self.output = None, ""
        self.begin()

    def append(self, turns, start=None, **extra):
        """Add turns. `extra` goes into the records of the owner's turns; for OpenClaw, into their messages."""
        self.now = self.now if start is None else int(start)
        turns = [("owner", turn) if isinstance(turn, str) else turn for turn in turns]
        for number, (kind, text) in enumerate(turns, 1):
            # Some hosts write a command and how it ended in one record.
            self.code, self.output = next(
                ((int(after == "error"), out) for after, out in turns[number : number + 1] if after in RESULTS),
                (None, ""),
            )
            self.ids.append(str(uuid.uuid4()))
            self.parents.append(self.last)
            self.add(self.record(kind, text, self.ids[-1], extra if kind == "owner" else {}))
            self.last = self.ids[-1]
            self.now += STEP
        return self

    def add(self, *records):
        """Append records as they are; bytes go in without a line end."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            for record in records:
                file.write(record if isinstance(record, bytes) else json.dumps(record).encode() + b"\n")
        os.utime(self.path, (self.now, self.now))
        return self


class ClaudeCode(Transcript):
    """Options: `headless`, `branch`."""

    def begin(self):
        self.path = self.home / ".claude/projects" / self.folder.replace("/", "-") / f"{self.session}.jsonl"
        self.add({"type": "mode", "mode": "normal", "sessionId": self.session})

    def record(self, kind, text, own, extra):
        content = {
            "owner": text,
            "assistant": [{"type": "text", "text": text}],
            "ran": [{"type": "tool_use", "id": own, "name": "Bash", "input": {"command": text}}],
            "edited": [{"type": "tool_use", "id": own, "name": "Edit", "input": {"file_path": text}}],
            "todo": [{"type": "tool_use", "id": own, "name": "TodoWrite", "input": todos(text)}],
            "error": [
                {"type": "tool_result", "tool_use_id": self.last, "content": f"Exit code 1\n{text}", "is_error": True}
            ],
            "output": [{"type": "tool_result", "tool_use_id": self.last, "content": text}],
        }[kind]
        role = "user" if kind in ("owner", "output", "error") else "assistant"
        return {
            "parentUuid": self.last,
            "isSidechain": False,
            "type": role,
            "message": {"role": role, "content": content},
            "uuid": own,
            "timestamp": iso(self.now),
            "entrypoint": "sdk-cli" if self.options.get("headless") else "cli",
            "cwd": self.folder,
            "sessionId": self.session,
            "gitBranch": self.options.get("branch", "HEAD"),
            **extra,
        }

    def rewind(self, keep):
        """Go back to before turn number `keep`. This host shows it only with the next prompt."""
        self.last = self.parents[keep]
        return self


class Codex(Transcript):
    """Options: `headless`, `old` for the format before pagination, the first `ordinal`, and more of the `meta`."""

    def begin(self):
        day = datetime.fromtimestamp(self.now, UTC)
        self.path = self.home / f".codex/sessions/{day:%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S}-{self.session}.jsonl"
        self.ordinal, self.prompts = self.options.get("ordinal", 0), []
        meta = {"id": self.session, "cwd": self.folder, "source": "exec" if self.options.get("headless") else "cli"}
        meta["git"] = {"branch": self.options.get("branch"), "repository_url": self.options.get("remote")}
        mode = {} if self.options.get("old") else {"history_mode": "paginated"}
        self.add(self.line("session_meta", meta | mode | self.options.get("meta", {})))

    def line(self, kind, payload):
        self.ordinal += 1
        ordinal = {} if self.options.get("old") else {"ordinal": self.ordinal - 1}
        return {"timestamp": iso(self.now), **ordinal, "type": kind, "payload": payload}

    def record(self, kind, text, own, extra):
        if kind in RESULTS:
            output = f"Process exited with code {RESULTS.index(kind)}\nOutput:\n{text}"
            return self.line("response_item", {"type": "function_call_output", "call_id": self.last, "output": output})
        if kind == "todo":
            call = {"type": "function_call", "name": "update_plan", "call_id": own}
            return self.line("response_item", call | {"arguments": json.dumps(todos(text, "step", "plan"))})
        if self.options.get("old"):
            payload = {
                "owner": {"type": "user_message", "message": text},
                "assistant": {"type": "agent_message", "message": text},
                "ran": {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": text})},
                "edited": {"type": "custom_tool_call", "name": "apply_patch", "input": f"*** Update File: {text}\n+x"},
            }[kind]
            return self.line(
                "event_msg" if "message" in payload else "response_item", payload | {"call_id": own} | extra
            )
        item = {
            "owner": {"type": "UserMessage", "content": [{"type": "text", "text": text}]},
            "assistant": {"type": "AgentMessage", "content": [{"type": "Text", "text": text}]},
            "ran": {
                "type": "CommandExecution",
                "command": ["/bin/sh", "-lc", text],
                "aggregated_output": self.output,
                "exit_code": self.code,
            },
            "edited": {"type": "FileChange", "changes": {text: {"type": "update"}}, "status": "completed"},
        }[kind]
        return self.line("event_msg", {"type": "item_completed", "item": {"id": own, **item, **extra}})

    def append(self, turns, start=None, **extra):
        turns = list(turns)
        self.prompts += [
            len(self.ids) + n for n, turn in enumerate(turns) if isinstance(turn, str) or turn[0] == "owner"
        ]
        return super().append(turns, start, **extra)

    def rewind(self, keep):
        count = sum(number >= keep for number in self.prompts)
        self.prompts = [number for number in self.prompts if number < keep]
        return self.add(self.line("event_msg", {"type": "thread_rolled_back", "num_turns": count}))


class Gemini(Transcript):
    """Option: `kind`."""

    def begin(self):
        project = self.home / ".gemini/tmp" / os.path.basename(self.folder)
        day = datetime.fromtimestamp(self.now, UTC)
        self.path = project / f"chats/session-{day:%Y-%m-%dT%H-%M}-{self.session[:8]}.jsonl"
        header = {"sessionId": self.session, "projectHash": hashlib.sha256(self.folder.encode()).hexdigest()}
        times = {"startTime": iso(self.now), "lastUpdated": iso(self.now)}
        self.add(header | times | {"kind": self.options.get("kind", "main")})
        (project / ".project_root").write_text(self.folder)

    def record(self, kind, text, own, extra):
        def called(name, **arguments):
            output = f"Output: {self.output}" + f"\nExit Code: {self.code}" * bool(self.code)
            result = [] if self.code is None else [{"functionResponse": {"response": {"output": output}}}]
            call = {"name": name, "args": arguments, "status": "success", "result": result}
            return {"type": "gemini", "content": "", "toolCalls": [call]}

        body = {
            "owner": {"type": "user", "content": [{"text": text}]},
            "assistant": {"type": "gemini", "content": text},
            "ran": called("run_shell_command", command=text),
            "edited": called("replace", file_path=text),
            "todo": called("write_todos", **todos(text, "description")),
        }.get(kind, {"type": "user", "content": [{"functionResponse": {"response": {"output": text}}}]})
        return {"id": own, "timestamp": iso(self.now), **body, **extra}

    def rewind(self, keep):
        return self.add({"$rewindTo": self.ids[keep]})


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


class Database:
    def run(self, statement, *values):
        with closing(sqlite3.connect(self.path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            return database.execute(statement, values).fetchall()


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


def sent_by(sender_id, is_owner, channel="telegram"):
    """Return the `extra` of an OpenClaw message that came over a channel."""
    return {"__openclaw": {"senderIsOwner": is_owner, "senderId": sender_id, "transport": {"channel": channel}}}
