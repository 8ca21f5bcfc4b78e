"""Putting archived transcripts back, together with whatever was added to their stubs."""

import os
import shutil
from pathlib import Path

from openmem.archive.copies import CHUNK, begins_with, label_of, open_archive, verify
from openmem.archive.reducing import host_lock
from openmem.errors import OpenMemError
from openmem.files import files_in_use, replacing
from openmem.models import Session
from openmem.storage.archives import Archive
from openmem.storage.store import Store


class Restorer:
    def __init__(self, store: Store, session: Session) -> None:
        self.store = store
        self.session = session
        self.archives = store.archives.of_session(session.id)
        # Hosts rename and move transcripts, stubs included.
        known = [item.path for item in store.sources.of_session(session.id)] + [item.path for item in self.archives]
        self.files = [path for path in dict.fromkeys(map(Path, known)) if path.exists()]

    def restore(self) -> list[Path]:
        """Return the files that were put back. The archives stay, since a host may delete an old transcript at once."""
        if not self.archives:
            raise OpenMemError(
                f"OpenMem has no archive of session {self.session.name}, so there is nothing to restore."
            )
        for archive in self.archives:
            verify(self._file(archive), archive.sha256)
        if busy := files_in_use() & {os.path.realpath(path) for path in self.files}:
            raise OpenMemError(f"{busy.pop()} is open in another program; close that session and try again.")
        self.store.sessions.keep_transcript(self.session.id)
        restored = []
        for archive in reversed(self.archives):
            if path := self._restore(archive):
                restored.append(path)
                self.files.append(path)
            self.store.archives.set_state(archive, "restored")
        return list(dict.fromkeys(restored))

    def _restore(self, archive: Archive) -> Path | None:
        path = Path(archive.path)
        if archive.kind == "stubbed" and (stub := next((f for f in self.files if _is_stub_of(f, archive)), None)):
            return self._put_before(stub, archive, skip_line=True)
        if any(begins_with(file, archive) for file in self.files):
            return None
        if archive.kind == "packed" and (packed := next((f for f in self.files if f.suffix == ".zst"), None)):
            # The host may have added turns and packed the file again, so its copy is the fuller one.
            with open_archive(packed) as unpacked, replacing(packed.with_suffix(""), archive.mode) as file:
                shutil.copyfileobj(unpacked, file)
            packed.unlink()
            self.files.remove(packed)
            return packed.with_suffix("")
        if archive.state == "restored" and path.exists():
            return None
        if archive.kind != "removed" and path.exists():
            raise OpenMemError(f"{path} no longer starts with its stub; move it away, or unpack {self._file(archive)}.")
        return self._put_before(path, archive, skip_line=False)

    def _put_before(self, path: Path, archive: Archive, skip_line: bool) -> Path:
        host = self.session.host
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with host_lock(host, str(path)) as is_free:
            if not is_free:
                raise OpenMemError(f"{host} is writing to {path}; try again in a moment.")
            with open(path if path.exists() else os.devnull, "rb") as later:
                if skip_line:
                    later.readline()
                with replacing(path, archive.mode) as file, open_archive(self._file(archive)) as original:
                    shutil.copyfileobj(original, file)
                    shutil.copyfileobj(later, file)
                with open(path, "ab") as file:  # Anything that reached the old file in that moment.
                    shutil.copyfileobj(later, file)
        return path

    def _file(self, archive: Archive) -> Path:
        return self.store.path.parent / archive.file


def _is_stub_of(path: Path, archive: Archive) -> bool:
    with open(path, "rb") as file:
        return label_of(archive).encode() in file.readline(CHUNK)
