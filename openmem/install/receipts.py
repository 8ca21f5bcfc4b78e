"""What setup has put where, so that doctor and uninstall find it again from any shell."""

import json
from pathlib import Path
from typing import NamedTuple

import msgspec

from openmem.errors import OpenMemError
from openmem.files import write_atomically
from openmem.install.wiring import Entry, Launch
from openmem.settings import Settings


class Receipt(msgspec.Struct):
    launch: Launch
    entries: tuple[Entry, ...] = ()
    files: tuple[Path, ...] = ()
    made: tuple[tuple[str, ...], ...] = ()  # Folders, files, and keys within files, that were not there before.


class Receipts(NamedTuple):
    settings: Settings

    @property
    def file(self) -> Path:
        return self.settings.config.with_name("installed.json")

    def read(self) -> dict[str, Receipt]:
        if not self.file.exists():
            return {}
        try:
            return msgspec.json.decode(
                self.file.read_bytes(), type=dict[str, Receipt], dec_hook=lambda _, path: Path(path)
            )
        except (OSError, TypeError, msgspec.MsgspecError) as error:
            raise OpenMemError(f"Cannot read {self.file}: {error}. Delete it and run `openmem setup`.") from None

    def write(self, part: str, receipt: Receipt | None) -> None:
        before = self.read()
        after = {name: kept for name, kept in (before | {part: receipt}).items() if kept}
        if not after:
            self.file.unlink(missing_ok=True)
        elif after != before:
            write_atomically(self.file, json.dumps(msgspec.to_builtins(after, enc_hook=str), indent=1).encode())
