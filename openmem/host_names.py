"""The hosts whose transcripts are read. Each has a folder of its name in `hosts/`."""

HOST_NAMES = ("openclaw", "claude-code", "codex", "gemini-cli")
