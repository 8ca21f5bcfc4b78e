"""One question to a host's own model, through the host's own command.

Each runs in an empty folder with no tools, hooks or MCP servers, and leaves no transcript.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from openmem.errors import ModelFailed
from openmem.hosts.codex.paths import root as codex_root
from openmem.hosts.gemini_cli.paths import root as gemini_root
from openmem.hosts.unattended import EXTRACTING

ANSWER_SECONDS = 300
PROGRAMS = {"claude-code": "claude", "codex": "codex", "gemini-cli": "gemini"}

_CODEX_FEATURES = """hooks shell_tool unified_exec apps plugins multi_agent goals memories view_image image_generation
    browser_use computer_use sleep_tool tool_suggest unbounded_connection_retries"""
_CODEX_OPTIONS = """web_search="disabled" model_reasoning_effort="low" notify=[] skills.include_instructions=false
    tools.experimental_request_user_input.enabled=false project_doc_max_bytes=0
    include_permissions_instructions=false include_environment_context=false"""
_REFUSALS = {
    r"quota|usage limit|limit reached|hit your limit|rate.?limit|credit balance|\b429\b": (
        "has spent its quota; the sessions wait until it is renewed"
    ),
    r"log ?in|logged in|sign.?in|api.?key|auth|credential|environment variable|\b401\b": (
        "is not logged in; start it once and log in"
    ),
}


class Unavailable(ModelFailed):
    """The host cannot answer until its quota is renewed, or someone installs it or logs in."""


def ask_host(host: str, instructions: str, question: str, model: str | None = None) -> str:
    """Return the model's answer. `question` is JSON."""
    asking: dict[str, Callable[..., str]] = {"claude-code": _claude, "codex": _codex, "gemini-cli": _gemini}
    with tempfile.TemporaryDirectory(prefix="openmem-") as folder:
        # The hosts read "@path" as a request to attach that file.
        return asking[host](Path(folder), instructions, question.replace("@", r"\u0040"), model)


def ask_openclaw(instructions: str, question: str, model: str | None = None) -> str:
    """OpenClaw takes the prompt only as an argument."""
    choice = ["--model", model] if model else []
    printed = _run(
        ["openclaw", "infer", "model", "run", "--json", *choice, "--prompt", f"{instructions}\n\n{question}"]
    )
    try:
        return str(json.loads(printed)["outputs"][0]["text"])
    except (ValueError, LookupError, TypeError):
        raise ModelFailed("OpenClaw gave no answer; try `openclaw infer model run --prompt hello`.") from None


def _claude(folder: Path, instructions: str, question: str, model: str | None) -> str:
    bare = ["--safe-mode", "--no-session-persistence", "--strict-mcp-config", "--tools", ""]
    return _run(["claude", "-p", *bare, "--model", model or "haiku", "--system-prompt", instructions], question, folder)


def _codex(folder: Path, instructions: str, question: str, model: str | None) -> str:
    config = _parsed(codex_root() / "config.toml", tomllib.loads)
    # Another provider has other models, so there the person's own choice stands.
    entry = _codex_model(model or (config.get("model") if "model_provider" in config else None))
    files = {"model_instructions_file": instructions, "model_catalog_json": json.dumps({"models": [entry]})}
    servers = ",".join(f"{json.dumps(name)}={{enabled=false}}" for name in config.get("mcp_servers", ()))
    options = [*_CODEX_OPTIONS.split(), f"mcp_servers={{{servers}}}"]
    options += [f"features.{name}=false" for name in _CODEX_FEATURES.split()]
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
        options.append(f"{name}={json.dumps(str(folder / name), ensure_ascii=False)}")
    command = ["codex", "exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "-m", entry["slug"]]
    return _run([*command, *(word for option in options for word in ("-c", option)), "-"], question, folder)


def _codex_model(name: str | None) -> dict[str, Any]:
    """Return a model's entry in Codex's catalogue, without the tools that only this entry can switch off.

    The cheapest model has no lasting name, but the newest is listed first.
    """
    try:
        listed = json.loads(_run(["codex", "debug", "models", "--bundled"]))["models"]
        cheap = next((entry for entry in listed if re.search("-(luna|mini)$", entry["slug"])), listed[0])
        other = cheap | {"slug": name, "use_responses_lite": False} if name else cheap
        entry: dict[str, Any] = next((entry for entry in listed if entry["slug"] == name), other)
    except (ValueError, LookupError):
        raise Unavailable("`codex` does not list its models; update it.") from None
    bare = dict.fromkeys(("tool_mode", "apply_patch_tool_type", "multi_agent_version"))
    return entry | bare | {"experimental_supported_tools": [], "supports_search_tool": False}


def _gemini(folder: Path, instructions: str, question: str, model: str | None) -> str:
    """Gemini CLI always saves its session, so it gets a home of its own that shares only the login."""
    import json5

    home, work = folder / ".gemini", folder / "work"
    for made in (home, work):
        made.mkdir()
    for pattern in ("*cred*", "google_accounts.json", "installation_id", ".env"):
        for path in gemini_root().glob(pattern):
            (home / path.name).symlink_to(path)
    own = _parsed(gemini_root() / "settings.json", json5.loads)
    settings: dict[str, Any] = {name: own[name] for name in ("security", "privacy", "general") if name in own}
    settings |= {"tools": {"core": []}, "hooksConfig": {"enabled": False}}
    (home / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    (home / "system.md").write_text(instructions, encoding="utf-8")
    variables = {"GEMINI_CLI_HOME": str(folder), "GEMINI_SYSTEM_MD": str(home / "system.md"), "NO_BROWSER": "true"}
    command = ["gemini", "--skip-trust", "--extensions", "none", "--model", model or "flash", "-p", ""]
    return _run(command, question, work, variables)


def _parsed(path: Path, parse: Callable[[str], Any]) -> dict[str, Any]:
    try:
        return dict(parse(path.read_text(encoding="utf-8-sig"))) if path.exists() else {}
    except (OSError, ValueError):
        raise Unavailable(f"Cannot read {path}; correct it.") from None


def _run(
    command: list[str], given: str = "", folder: Path | None = None, variables: dict[str, str] | None = None
) -> str:
    """Return what the command prints. No failure quotes it, since it may repeat the conversation."""
    name = command[0]
    if not shutil.which(name):
        raise Unavailable(
            f"`{name}` is not on PATH; add it and run `openmem setup` again, or choose another extractor."
        )
    try:
        done = subprocess.run(
            command,
            input=given,
            cwd=folder,
            env=os.environ | {EXTRACTING: "1"} | (variables or {}),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=ANSWER_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ModelFailed(f"`{name}` failed ({type(error).__name__}); check that it answers a prompt.") from None
    if not done.returncode:
        return done.stdout
    complaint = (done.stderr + done.stdout).rpartition(given.strip()[-60:] or "\0")[2]  # Codex repeats the prompt.
    for sign, meaning in _REFUSALS.items():
        if re.search(sign, complaint, re.IGNORECASE):
            raise Unavailable(f"`{name}` {meaning}.")
    raise ModelFailed(f"`{name}` exited with {done.returncode}; check that it answers a prompt.")
