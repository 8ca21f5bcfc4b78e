"""Builds the transcripts of Gemini CLI."""

import hashlib
import os
from datetime import UTC, datetime

from tests.transcripts.base import Transcript, iso, todos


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
