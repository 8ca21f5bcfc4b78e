"""Swapping archived transcripts for stubs, so that a crash or a late write at any point loses nothing.

For each file: write and verify the archive; record it as `swapping`; hard-link the original; swap. `settle`, in this
run or the next, then saves whatever reached the original meanwhile, drops the link and records it as `reduced`.
"""

import os
import shutil
import stat
import time
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from openmem.archive.copies import archive_folder, begins_with, label_for, label_of, write_archive
from openmem.errors import OpenMemError
from openmem.files import files_in_use, replacing, stamp_of, sync_folder
from openmem.hosts.base import Transcript
from openmem.hosts.registry import READERS
from openmem.models import Progress, Session
from openmem.storage.archives import Archive, Kind
from openmem.storage.sources import Source
from openmem.storage.store import Store

NOTE = "OpenMem archived this conversation in {file}. `openmem sessions restore {name}` brings it back."


class Reducer:
    def __init__(self, store: Store, dry_run: bool = False) -> None:
        self.store = store
        self.dry_run = dry_run
        self.reduced: list[str] = []
        self.bytes_saved = 0
        self.failures: list[str] = []

    def reduce_all(self, due: list[tuple[Transcript, Source, Session]], progress: Progress) -> None:
        in_use = files_in_use() if due else set()
        for done, (transcript, source, session) in enumerate(due, 1):
            try:
                if os.path.realpath(transcript.path) not in in_use:
                    self._reduce(transcript, source, session)
            except (OpenMemError, OSError) as error:
                self.failures.append(f"Could not reduce {transcript.path}: {error}")
            progress("Archiving transcripts", done, len(due))

    def settle(self) -> None:
        swapping = self.store.archives.in_state("swapping")
        in_use = files_in_use() if swapping else set()
        for archive in swapping:
            try:
                # Whoever has the file open may still write to the original, so its link stays until they are done.
                if os.path.realpath(archive.path) not in in_use:
                    self._settle(archive)
            except OSError as error:
                self.failures.append(f"Could not finish reducing {archive.path}: {error}")

    def _reduce(self, transcript: Transcript, source: Source, session: Session) -> None:
        path, reader = Path(transcript.path), READERS[transcript.host]
        reduction = reader.reduction(
            transcript, NOTE.format(file=self.store.path.parent / _file(path, session), name=session.name)
        )
        if not reduction or path.is_symlink() or stamp_of(path) != source.stamp:
            return
        if self.dry_run:
            self.reduced.append(transcript.path)
            return
        with reader.locked(transcript) as is_free:
            if not is_free:
                return
            # The transcript goes last, since it is what makes the next run look at a session again.
            for companion in reduction.companions:
                self._swap(companion, stamp_of(companion), session, "removed", b"")
            kind: Kind = "packed" if reduction.stub is None else "stubbed"
            if self._swap(path, source.stamp, session, kind, reduction.stub or b""):
                self.store.sources.save(source._replace(stamp=None, state="stub" if reduction.stub else "read"))
                self.reduced.append(transcript.path)

    def _swap(self, path: Path, stamp: str | None, session: Session, kind: Kind, stub: bytes) -> bool:
        if kind == "packed" and _packed(path).exists():
            return False
        status = path.stat()
        file = _file(path, session)
        target = self.store.path.parent / file
        size, sha256 = write_archive(path, target)
        saved = size - len(stub) - target.stat().st_size * (2 if kind == "packed" else 1)
        mode = stat.S_IMODE(status.st_mode)
        archive = self.store.archives.add(
            Archive(0, session.id, str(path), str(file), kind, size, sha256, mode, saved, int(time.time()), "swapping")
        )
        os.link(path, _link(archive))
        if stamp_of(path) != stamp:
            return False
        if kind != "removed":
            with replacing(_packed(path) if kind == "packed" else path, mode) as new:
                if kind == "packed":
                    with open(target, "rb") as packed:
                        shutil.copyfileobj(packed, new)
                new.write(stub and stub.rstrip(b"\n") + b"\n")
                new.flush()
                # Hosts order and expire sessions by this time.
                os.utime(new.fileno(), ns=(status.st_atime_ns, status.st_mtime_ns))
                if not os.path.samefile(path, _link(archive)):
                    raise OpenMemError("the host replaced it meanwhile; the next run will try again.")
        if kind != "stubbed":
            path.unlink()
        self.bytes_saved += saved
        return True

    def _settle(self, archive: Archive) -> None:
        with host_lock(self.store.sessions.get(archive.session).host, archive.path) as is_free:
            if not is_free:
                return
            was_swapped = _release_original(archive)
        if was_swapped:
            self.store.archives.set_state(archive, "reduced")
        else:
            (self.store.path.parent / archive.file).unlink(missing_ok=True)
            self.store.archives.remove(archive)


def _release_original(archive: Archive) -> bool:
    """Save what was appended to the linked original, drop the link, and return whether the swap stands."""
    path, link = Path(archive.path), _link(archive)
    if link.exists() and link.stat().st_size > archive.size and not (path.exists() and path.samefile(link)):
        if archive.kind == "packed" and not path.exists():
            os.link(link, path)
        else:
            _append_late_bytes(link, archive)
    is_whole = begins_with(path, archive)
    if is_whole and archive.kind == "packed":
        _packed(path).unlink(missing_ok=True)
    link.unlink(missing_ok=True)
    return not is_whole


def host_lock(host: str, path: str) -> AbstractContextManager[bool]:
    return READERS[host].locked(Transcript(host, path, "", "")) if Path(path).parent.is_dir() else nullcontext(True)


def _append_late_bytes(link: Path, archive: Archive) -> None:
    with (
        open(link, "rb") as original,
        open(os.open(archive.path, os.O_RDWR | os.O_CREAT | os.O_APPEND, archive.mode), "r+b") as file,
    ):
        original.seek(archive.size)
        late = original.read()
        if late not in file.read():  # A run that died may have got this far.
            file.write(late)
            file.flush()
            os.fsync(file.fileno())
    sync_folder(link.parent)


def _file(path: Path, session: Session) -> Path:
    return archive_folder(session) / f"{label_for(path)}.{path.name[:200]}.zst"


def _link(archive: Archive) -> Path:
    return Path(archive.path).with_name(f".openmem-original-{label_of(archive)}")


def _packed(path: Path) -> Path:
    return path.with_name(f"{path.name}.zst")
