"""Adds and removes one TOML table, and leaves every other line as it was."""

import re
import tomllib
from typing import Any

import tomlkit

from openmem.install.config_json import Keys


def parse(text: str, syntax: str) -> Any:
    return tomllib.loads(text.removeprefix("\ufeff"))


def put(text: str, keys: Keys, value: Any) -> str:
    text = drop(text, keys)
    for key in reversed(keys):
        value = {key: value}
    table = tomlkit.dumps(value)
    if not text:
        return table
    return text + f"\n{table}".replace("\n", "\r\n" if "\r\n" in text else "\n")


def drop(text: str, keys: Keys) -> str:
    """Remove the table and those inside it. Comments after its last value belong to what follows."""
    name = r"\s*\.\s*".join(rf"""["']?{re.escape(str(key))}["']?""" for key in keys)
    header = rf"[ \t]*\[\s*{name}\s*[.\]].*\n?"
    value = r"(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s\[#].*\n?"
    return re.sub(rf"(?m)(?:^\r?\n)?^{header}(?:{value})*", "", text)
