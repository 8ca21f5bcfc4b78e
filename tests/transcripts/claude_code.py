"""Builds the transcripts of Claude Code."""

from tests.transcripts.base import Transcript, iso, todos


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
