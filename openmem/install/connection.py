"""Writes a host's wiring and takes it out again. Nothing is saved unless every file of that host can be edited."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from openmem.files import write_atomically
from openmem.install.config_file import ConfigFile, lookup, lookup_in
from openmem.install.config_json import Keys
from openmem.install.receipts import Receipt
from openmem.install.wiring import HOOK_MARK, Entry, Launch, Wiring

# As setup writes it, as a person would, and as OpenMem 1.3 did.
OUR_SERVERS = re.compile(r"(?:openmem|\bmem\.py)\W+mcp\b|openmem.*\.py\b|mcp_server\.py")


class Change:
    """Edits that are worked out in memory and then saved."""

    def __init__(self, earlier: Receipt | None) -> None:
        self._earlier = earlier
        self._made = set(earlier.made if earlier else ())
        self._configs: dict[Path, ConfigFile] = {}
        self._files: dict[Path, str | None] = {}
        self._obsolete: list[Path] = []

    @property
    def paths(self) -> list[Path]:
        return [*(path for path, config in self._configs.items() if config.is_changed), *self._files]

    def connect(self, wiring: Wiring, launch: Launch) -> Receipt:
        entries = tuple(entry for entry in wiring.entries if not self._is_the_persons(entry, wiring))
        for entry in entries:
            config = self._config(entry)
            self._note_missing(entry.file)
            parents = (entry.keys[:depth] for depth in range(1, len(entry.keys) + entry.in_list + entry.is_header))
            self._made.update((str(entry.file), *keys) for keys in parents if config.get(keys) is None)
            _add(config, entry)
        self._obsolete = [path for path in wiring.replaces if os.path.lexists(path)]
        for path, text in wiring.files:
            self._note_missing(path.parent)
            if self._obsolete or not path.exists() or path.read_bytes() != text.encode():
                self._files[path] = text
        self._check()
        files = tuple(dict(wiring.files))
        if self._earlier:  # It may have been for another profile of this host, which uninstall must still find.
            entries += tuple(e for e in self._earlier.entries if e.file not in self._configs and e.file.exists())
            files += tuple(path for path in self._earlier.files if path not in files and path.exists())
        return Receipt(launch, entries, files, tuple(sorted(self._made)))

    def disconnect(self, entries: Iterable[Entry], files: Iterable[Path]) -> None:
        for entry in sorted(entries, key=lambda entry: entry.is_header):
            config = self._config(entry)
            if entry.is_header and (len(config.data) > 1 or (str(entry.file), *entry.keys) not in self._made):
                continue
            while places := _places(config, entry):
                config.drop(places[-1][0])
            for keys in (entry.keys[:depth] for depth in range(len(entry.keys), 0, -1)):
                if (str(entry.file), *keys) in self._made and config.get(keys) in ({}, []):
                    config.drop(keys)
        self._files |= {path: None for path in files if path.exists()}
        self._check()

    def save(self) -> None:
        for path in self._obsolete:
            path.unlink()
        # A config must never name a file that is not there.
        for path, text in self._files.items():
            if text is not None:
                write_atomically(path, text.encode())
        for path, config in self._configs.items():
            config.save()
            if config.is_blank and (str(path),) in self._made and not path.is_symlink():
                path.unlink(missing_ok=True)
        for path, text in self._files.items():
            if text is None:
                path.unlink(missing_ok=True)
        for folder in sorted((made[0] for made in self._made if len(made) == 1), reverse=True):
            with suppress(OSError):
                Path(folder).rmdir()

    def _is_the_persons(self, entry: Entry, wiring: Wiring) -> bool:
        """A list item or a word that was there before setup must outlast uninstall."""
        if not (isinstance(entry.value, str) and _places(self._config(entry), entry)):
            return False
        return entry not in self._earlier.entries if self._earlier else not any(map(bears_our_mark, wiring.entries))

    def _config(self, entry: Entry) -> ConfigFile:
        if entry.file not in self._configs:
            self._configs[entry.file] = ConfigFile(entry.file, entry.syntax)
        return self._configs[entry.file]

    def _note_missing(self, path: Path) -> None:
        self._made.update((str(part),) for part in (path, *path.parents) if not part.exists())

    def _check(self) -> None:
        for config in self._configs.values():
            config.check()


def is_intact(receipt: Receipt) -> bool:
    change = Change(receipt)
    change.connect(Wiring("", receipt.entries), receipt.launch)
    return not change.paths and all(path.exists() for path in receipt.files)


def is_outdated(receipt: Receipt, wiring: Wiring) -> bool:
    """Whether setup would now write more, in the same folders. This shell may name others."""
    change = Change(receipt)
    change.connect(wiring, receipt.launch)
    return bool(change.paths) and wiring.entries[0].file in {entry.file for entry in receipt.entries}


def bears_our_mark(entry: Entry) -> bool:
    """Whether the file has this entry as setup writes it, and not one of the same name by someone else."""
    found = str(lookup_in(entry.file, entry.syntax, *entry.keys))
    return HOOK_MARK in found or "'-P', '-m', 'openmem'" in found


def _add(config: ConfigFile, entry: Entry) -> None:
    places = _places(config, entry)
    if not places:
        items = config.get(entry.keys)
        end = len(items) if isinstance(items, list) else 0
        config.put((*entry.keys, end) if entry.in_list else entry.keys, entry.value)
        return
    keys, wanted = places[0]  # In place: Codex ties its trust to a hook's position.
    found = config.get(keys)
    if not isinstance(wanted, dict):  # A word or a number that is there is the person's choice.
        return
    if isinstance(found, dict):
        if (
            keys[-1] == "openmem"
            and "command" in wanted
            and not OUR_SERVERS.search(f"{found.get('command')} {found.get('args')}")
        ):
            raise config.refusal(f"`{'.'.join(entry.keys)}` is another program's server, which needs another name")
        wanted = found | wanted  # What the person or the host has added to our entry stays.
    if found != wanted:
        config.put(keys, wanted)


def _places(config: ConfigFile, entry: Entry) -> list[tuple[Keys, Any]]:
    """Return where the file has `entry` now, perhaps with other settings, and what belongs in each place."""
    found = config.get(entry.keys)
    if not entry.in_list:
        return [] if found is None else [(entry.keys, entry.value)]
    places: list[tuple[Keys, Any]] = []
    for index, item in enumerate(found if isinstance(found, list) else ()):
        hooks = lookup(item, "hooks") if isinstance(lookup(item, "hooks"), list) else []
        ours = [number for number, hook in enumerate(hooks) if HOOK_MARK in str(lookup(hook, "command"))]
        if item == entry.value or HOOK_MARK in str(lookup(item, "command")) or (ours and len(ours) == len(hooks)):
            places.append(((*entry.keys, index), entry.value))
        else:
            places += [((*entry.keys, index, "hooks", number), entry.value["hooks"][0]) for number in ours]
    return places
