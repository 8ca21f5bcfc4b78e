"""Builds the transcripts of Codex."""

import json
from datetime import UTC, datetime

from tests.transcripts.base import RESULTS, Transcript, iso, todos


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
