"""Showing the settings in force, and changing config.toml without disturbing the rest of it."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from openmem.errors import OpenMemError
from openmem.files import locking, make_private_folder, write_atomically
from openmem.settings import (
    VARIABLES,
    Settings,
    folder_pattern,
    given_settings,
    load_settings,
    parse_setting,
    read_config,
)


class Setting(NamedTuple):
    name: str
    value: Any  # As TOML would hold it.
    origin: str  # "default", the file, a variable or "flag".


class Config:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.file = settings.config

    def show(self) -> list[Setting]:
        origins = {name: where.removeprefix(f"`{name}` in ") for name, _, where in given_settings(self.file, {})}
        unflagged = load_settings()
        origins |= {name: "flag" for name in VARIABLES if getattr(self.settings, name) != getattr(unflagged, name)}
        return [Setting(name, _plain(getattr(self.settings, name)), origins.get(name, "default")) for name in VARIABLES]

    def set(self, name: str, value: Any) -> None:
        """Save a setting, or with None go back to its default."""
        name = name.strip().lower().replace("-", "_")
        if isinstance(value, str) and value.lstrip().startswith("["):
            value = [item.strip(" \"'") for item in value.strip(" []").split(",")]
        is_removal = value is None and (name in VARIABLES or name in read_config(self.file))
        self._save(name, None if is_removal else _plain(parse_setting(name, value, f"`{name}`")))

    def exclusions(self) -> list[str]:
        listed = read_config(self.file).get("exclude", [])
        return [item.strip() for item in listed.split(",")] if isinstance(listed, str) else list(listed)

    def exclude(self, pattern: str) -> Path:
        """Add a folder or pattern to `exclude`. A relative one is taken from the current folder."""
        added = _typed_pattern(pattern)
        if added not in map(folder_pattern, self.exclusions()):
            self._save("exclude", [*self.exclusions(), str(added)])
        return added

    def include(self, pattern: str) -> None:
        """Take an entry out of `exclude`."""
        kept = [
            item for item in self.exclusions() if item != pattern and folder_pattern(item) != _typed_pattern(pattern)
        ]
        if kept == self.exclusions():
            raise OpenMemError(f"{pattern} is not among the exclusions in {self.file}; `openmem exclude` lists them.")
        self._save("exclude", kept)

    def _save(self, name: str, value: Any) -> None:
        import tomlkit

        file = self.file.resolve()
        make_private_folder(file.parent)
        with locking(file.parent):
            document = tomlkit.parse(file.read_text(encoding="utf-8-sig") if file.exists() else "")
            if value is None:
                document.pop(name, None)
            else:
                document[name] = value
            write_atomically(file, document.as_string().encode())


def _typed_pattern(text: str) -> Path:
    is_relative = text.strip() and not text.strip().startswith(("/", "~", "$", "*"))
    pattern: Path = parse_setting(
        "exclude", [os.path.abspath(text.strip()) if is_relative else text or " "], "The folder"
    )[0]
    return pattern


def _plain(value: Any) -> Any:
    return list(map(_plain, value)) if isinstance(value, tuple) else str(value) if isinstance(value, Path) else value
