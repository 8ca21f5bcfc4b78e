"""Verified zstd copies of the hosts' files."""

import hashlib
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import zstandard

from openmem.errors import OpenMemError
from openmem.files import replacing, stamp_of, sync_folder
from openmem.models import Session
from openmem.storage.archives import Archive

CHUNK = 1 << 20


def archive_folder(session: Session) -> Path:
    """Return where a session's archives go, relative to the database's folder."""
    return Path("archive", session.host, quote(session.name, safe="").replace(".", "%2E")[:200] or "_")


def label_for(path: Path) -> str:
    """Name this state of a file. Its stub and its archive both bear the label, which pairs them for good."""
    return hashlib.sha256(f"{path.name} {stamp_of(path)}".encode(errors="replace")).hexdigest()[:16]


def label_of(archive: Archive) -> str:
    return Path(archive.file).name.partition(".")[0]


def write_archive(path: Path, target: Path) -> tuple[int, str]:
    """Compress `path` durably into `target`, read that back, and return the original's size and SHA-256."""
    digest, size = hashlib.sha256(), 0
    with open(path, "rb") as original:
        if target.exists():  # From a run that died. An archive is never overwritten, only checked.
            digest, size = hashlib.file_digest(original, "sha256"), original.tell()
        else:
            compressor = zstandard.ZstdCompressor(write_checksum=True)
            with replacing(target) as file, compressor.stream_writer(file, closefd=False) as packed:
                while chunk := original.read(CHUNK):
                    digest.update(chunk)
                    size += len(chunk)
                    packed.write(chunk)
            for folder in target.parents[1:4]:
                sync_folder(folder)
    verify(target, digest.hexdigest())
    return size, digest.hexdigest()


def open_archive(file: Path) -> BinaryIO:
    return zstandard.ZstdDecompressor().stream_reader(open(file, "rb"), read_across_frames=True)


def verify(file: Path, sha256: str) -> None:
    try:
        with open_archive(file) as unpacked:
            is_sound = _digest(unpacked, 1 << 62) == sha256
    except zstandard.ZstdError:
        is_sound = False
    if not is_sound:
        raise OpenMemError(f"The archive {file} is damaged, so the transcript was left as it is; check the disk.")


def begins_with(path: Path, archive: Archive) -> bool:
    """Whether the file holds the archived bytes, perhaps with more after them."""
    if not path.exists() or path.stat().st_size < archive.size:
        return False
    with open(path, "rb") as file:
        return _digest(file, archive.size) == archive.sha256


def _digest(file: BinaryIO, size: int) -> str:
    digest = hashlib.sha256()
    while size and (chunk := file.read(min(size, CHUNK))):
        digest.update(chunk)
        size -= len(chunk)
    return digest.hexdigest()
