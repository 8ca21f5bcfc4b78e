"""Installs the real hosts, once, under the ignored `.e2e/`."""

import subprocess
from pathlib import Path

from filelock import FileLock

CACHE = (Path(__file__).parents[2] / ".e2e").resolve()  # Several checkouts may link to one.
NODE = "node@24"
OPENCLAW_LATEST = "openclaw@2026.9.6"
OPENCLAW_JSONL = "openclaw@2026.7.35"
CLAUDE_CODE = "@anthropic-ai/claude-code@2.1.358"
CODEX = "@openai/codex@0.177.4"
GEMINI_CLI = "@google/gemini-cli@0.72.0"
OPENCODE = "opencode-ai@1.19.5"
COPILOT_CLI = "@github/copilot@1.0.102"
PI = "@earendil-works/pi-coding-agent@1.12.0"


def npm_install(package):
    """Return the folder that holds the package's commands."""
    folder = CACHE / package.rpartition("/")[2].replace("@", "-")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "done").exists():
            # OpenClaw's install script needs a newer Node than the system may have, and a scratch home.
            scripts = ["--ignore-scripts"] if package.startswith("openclaw") else []
            subprocess.run(
                ["npm", "install", "--prefix", folder, "--no-audit", "--no-fund", *scripts, package], check=True
            )
            (folder / "done").touch()
    return folder / "node_modules" / ".bin"


def debian_unpack(package):
    """Return the folder that holds a Debian package's files. Installing it could start a daemon."""
    folder = CACHE / package
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "usr").exists():
            subprocess.run(["apt-get", "download", package], cwd=folder, check=True)
            subprocess.run(["dpkg-deb", "--extract", *folder.glob("*.deb"), folder], check=True)
    return folder
