"""Connects OpenClaw: the MCP server, and one folder that is both a bootstrap hook and a plugin."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

from openmem.errors import OpenMemError
from openmem.hosts.openclaw.access import mixes_groups_in, runs_other_programs, shares_main_session
from openmem.hosts.openclaw.config import config_from, load_config
from openmem.hosts.openclaw.paths import config_file, root
from openmem.install.config_file import lookup, lookup_as, lookup_in
from openmem.install.connectors import glue
from openmem.install.wiring import Entry, Launch, Wiring
from openmem.settings import Settings

NAME = "openclaw"
TITLE = "OpenClaw"
VARIABLES = ("OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_WORKSPACE_DIR")
OLDEST = (2026, 5)
NAMES_SENDERS = (2026, 7)


def is_present() -> bool:
    return root().is_dir() or shutil.which("openclaw") is not None


def wiring(launch: Launch) -> Wiring:
    config, folder = load_config(), root() / "hooks" / "openmem"
    if _is_before(OLDEST, config):  # It may refuse to start on settings that it does not know.
        raise OpenMemError("This OpenClaw is older than 2026.5, too old for OpenMem's plugin. Run `openclaw update`.")

    def entry(keys: str, value: Any, in_list: bool = False) -> Entry:
        file, inner = _home_of(config_file(), tuple(keys.split(".")))
        return Entry(file, "json5", inner, value, in_list)

    entries = [
        entry("mcp.servers.openmem", launch.process("mcp", "--host", NAME)),
        # Unlike a folder under extensions/, a load path does not wait for the host to rebuild its list of plugins.
        entry("plugins.load.paths", str(folder), in_list=True),
        entry("plugins.entries.openmem", {"enabled": True, "hooks": {"allowConversationAccess": True}}),
    ]
    if lookup(config, "plugins", "allow"):
        entries.append(entry("plugins.allow", "openmem", in_list=True))
    if not _loads_every_hook(config):
        entries.append(entry("hooks.internal.entries.openmem", {"enabled": True}))
    return Wiring(
        "add the bootstrap hook, the MCP server, and the plugin that keeps both to the owner",
        tuple(entries),
        (*glue.caller(folder, launch, NAME), *glue.copies(folder, "openclaw/*")),
        # The host would load 1.3's handler.ts, which knows no owner, instead of our handler.js.
        replaces=(folder if folder.is_symlink() else folder / "handler.ts",),
        next_step="Restart OpenClaw's gateway: `openclaw gateway restart`.",
    )


def _home_of(file: Path, keys: tuple[str, ...]) -> tuple[Path, tuple[str, ...]]:
    """Follow a section into its own file. The host stops saving a section once `$include` has keys beside it."""
    config = lookup_in(file, "json5")
    for depth in range(len(keys)):
        section = lookup_as(dict, config, *keys[:depth])
        if len(section) == 1 and isinstance(section.get("$include"), str):
            return _home_of(Path(os.path.normpath(file.parent / section["$include"])), keys[depth:])
    return file, keys


def _is_before(release: tuple[int, int], config: dict[str, Any]) -> bool:
    version = re.match(r"(\d+)\.(\d+)", str(lookup(config, "meta", "lastTouchedVersion")))
    return version is not None and (int(version[1]), int(version[2])) < release


def _loads_every_hook(config: dict[str, Any]) -> bool:
    """Then ours loads too, and naming it would switch off the others."""
    hooks = lookup(config, "hooks", "internal")
    others = [folder for folder in root().glob("hooks/*") if folder.name != "openmem"]
    return lookup(hooks, "enabled") is True and not lookup(hooks, "entries") and bool(others)


def advice(settings: Settings) -> list[str]:
    config = load_config()
    owners = settings.owners + config_from(config).owners
    channels = {name: channel for name, channel in lookup_as(dict, config, "channels").items() if name != "defaults"}
    notes = []
    if lookup(config, "plugins", "enabled") is False or "openmem" in lookup_as(list, config, "plugins", "deny"):
        notes.append(
            "OpenClaw's config keeps OpenMem's plugin off, and only the plugin can tell the owner from other people, "
            "so the tools refuse every call and chats get no memories. Change plugins.enabled or plugins.deny."
        )
    if channels and _is_before(NAMES_SENDERS, config):
        notes.append(
            "OpenClaw before 2026.7 may not tell a plugin who is speaking, and then no chat gets memories, "
            "not even yours. Run `openclaw update`."
        )
    if channels and not owners:
        notes.append(
            "Nothing says who OpenClaw's owner is, so no chat gets memories. Name yourself: "
            "`openclaw config set commands.ownerAllowFrom '[\"telegram:YOUR_ID\"]'`."
        )
    if shares_main_session(config, owners):
        harm = "the agent could repeat to them what it has told you"
        if runs_other_programs(config):
            harm = "it gets no memories: the program that runs it would keep them for everyone"
        notes.append(
            f"Everyone whom OpenClaw lets send direct messages shares one conversation, so {harm}. "
            "Part them: `openclaw config set session.dmScope per-channel-peer`."
        )
    if mixes_groups_in(config):
        notes.append(
            "OpenClaw routes groups into the main session, so chat messages there get no memories. "
            "Remove session.scope or groupScope, or set session.dmScope to per-channel-peer."
        )
    return notes
