"""The hosts whose transcripts are read. Each has a folder of its name in `hosts/`."""

HOST_NAMES = ("openclaw", "claude-code", "codex", "gemini-cli", "opencode", "copilot-cli", "pi", "cursor")
REDUCIBLE_HOSTS = ("openclaw", "claude-code", "codex", "gemini-cli")  # The others' transcripts are never touched.
IMPORTED_HOSTS = ("chatgpt", "claude-ai")  # Their conversations come from an export, so they have no reader.
