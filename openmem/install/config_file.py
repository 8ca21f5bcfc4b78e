"""A host's config file, changed in memory and then replaced whole."""

import copy
import json
import os
import stat
from pathlib import Path
from typing import Any, TypeVar

from openmem.errors import OpenMemError
from openmem.files import write_atomically
from openmem.install import config_json, config_toml
from openmem.install.config_json import Keys

Shape = TypeVar("Shape", dict[str, Any], list[Any])


def lookup(data: Any, *keys: str | int) -> Any:
    try:
        for key in keys:
            data = data[key]
    except (LookupError, TypeError):
        return None
    return data


def lookup_as(kind: type[Shape], data: Any, *keys: str) -> Shape:
    """Return the object or list at `keys`, or an empty one where the file has something else."""
    found = lookup(data, *keys)
    return found if isinstance(found, kind) else kind()


def lookup_in(path: Path, syntax: str, *keys: str) -> Any:
    return lookup(ConfigFile(path, syntax).data, *keys)


class ConfigFile:
    def __init__(self, path: Path, syntax: str) -> None:
        self.path, self.syntax = path, syntax
        self._editor = config_toml if syntax == "toml" else config_json
        try:
            saved = path.read_bytes().decode() if path.exists() else ""
            self.text = saved if syntax == "toml" else config_json.or_empty_object(saved)
            self.data = self._editor.parse(self.text, syntax)
        except (OSError, ValueError, RecursionError) as error:
            raise self.refusal(f"it cannot be read as {syntax.upper()} ({error})") from None
        if not isinstance(self.data, dict):
            raise self.refusal("it holds no object")
        self._before = self.text

    @property
    def is_changed(self) -> bool:
        return self.text != self._before

    @property
    def is_blank(self) -> bool:
        return self.text.strip() in ("", "{}")

    def refusal(self, reason: str) -> OpenMemError:
        return OpenMemError(f"{self.path} is left as it is: {reason}. Correct that and run this again.")

    def get(self, keys: Keys) -> Any:
        return lookup(self.data, *keys)

    def put(self, keys: Keys, value: Any) -> None:
        """Set `keys`, making the objects and lists on the way. The index past a list's end appends."""
        parent, key = self.get(keys[:-1]), keys[-1]
        if parent is None and self.syntax != "toml":
            return self.put(keys[:-1], [value] if isinstance(key, int) else {key: value})
        if parent is None:
            parent = self.data[keys[0]] = {}
        if isinstance(parent, list) and isinstance(key, int):
            parent[key : key + 1] = [copy.deepcopy(value)]
        elif isinstance(parent, dict) and isinstance(key, str):
            parent[key] = copy.deepcopy(value)
        else:
            raise self.refusal(
                f"`{'.'.join(map(str, keys[:-1]))}` is not {'a list' if isinstance(key, int) else 'an object'}"
            )
        self.text = self._editor.put(self.text, keys, value)
        return None

    def drop(self, keys: Keys) -> None:
        del self.get(keys[:-1])[keys[-1]]
        self.text = self._editor.drop(self.text, keys)

    def check(self) -> None:
        """Refuse unless the new text means just what the edits asked for, and can be saved."""
        if not self.is_changed:
            return
        try:
            written = self._editor.parse(self.text, self.syntax)
        except ValueError:
            written = None
        if written is None or _canonical(written) != _canonical(self.data):
            raise self.refusal("the way it is written allows no safe edit")
        if self.path.exists() and not os.access(self.path, os.W_OK):
            raise self.refusal("it is read-only")

    def save(self) -> None:
        if self.is_changed:
            target = self.path.resolve()  # People link these files from their dotfiles.
            mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o600
            write_atomically(target, self.text.encode(), mode)


def _canonical(data: dict[str, Any]) -> str:
    # As text, since NaN differs from itself; without empty tables, which TOML drops with their last member.
    return json.dumps({key: value for key, value in data.items() if value != {}}, sort_keys=True, default=str)
