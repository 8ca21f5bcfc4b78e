"""Finding a chat export's conversations in a zip, a folder or a JSON file, and reading them one at a time."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from openmem.errors import OpenMemError
from openmem.models import Progress
from openmem.transfer.chats import chatgpt, claude_ai
from openmem.transfer.chats.conversation import Conversation

CHUNK_CHARS = 1 << 20
MAX_CONVERSATION_CHARS = 200_000_000
_PART = r"(?i)conversations(?:-\d+)?\.json"  # ChatGPT splits a large export into numbered files,
_ZIPPED_PART = r"(?i)conversations-\d+\.zip"  # and Claude.ai into numbered zips.
_START = rb'(?s)\W*\[\s*\{.*?"(?:mapping|chat_messages)"\s*:'
_PARSERS = {"mapping": chatgpt.parse, "chat_messages": claude_ai.parse}  # By the key that holds the messages.
_UNKNOWN = "is no ChatGPT or Claude.ai export; give the zip, or its conversations.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


def find_export(path: Path) -> list[Path]:
    """Return the files of the chat export at this path; none if it is something else."""
    if path.is_dir():
        for pattern in (_PART, _ZIPPED_PART):
            if files := sorted(file for file in path.iterdir() if re.fullmatch(pattern, file.name)):
                return files
    if not path.is_file():
        return []
    with open(path, "rb") as file:
        start = file.read(CHUNK_CHARS // 16)
    is_zip = start.startswith(b"PK\3\4") or path.suffix.lower() == ".zip"
    if b'"data_files"' in start and b'"export_url"' in start and path.suffix == ".json":
        raise OpenMemError(f"{path} only lists an export's downloads; fetch conversations-000.zip and import that.")
    return [path] if is_zip or re.fullmatch(_PART, path.name) or re.match(_START, start) else []


def read_conversations(files: list[Path], task: str, progress: Progress) -> Iterator[Conversation]:
    sizes = [file.stat().st_size for file in files]
    for at, path in enumerate(files):
        number = 1
        try:
            with open(path, "rb") as file:
                for part in _parts(path, file):
                    for value in _items(io.TextIOWrapper(part, encoding="utf-8-sig")):
                        yield _conversation(value)
                        number += 1
                        progress(task, (sum(sizes[:at]) + file.tell()) >> 10, (sum(sizes) >> 10) + 1)
        except _DAMAGE as error:
            # The error's own words could quote a conversation.
            cause = "is not UTF-8 text" if isinstance(error, UnicodeError) else "is damaged or cut short"
            raise OpenMemError(f"{path} {cause} at conversation {number:,}; download it again") from None
        except OpenMemError as error:
            raise OpenMemError(f"{path} {error}") from None


def _parts(path: Path, file: IO[bytes]) -> Iterator[IO[bytes]]:
    if file.read(2) != b"PK" and path.suffix.lower() != ".zip":
        file.seek(0)
        yield file
        return
    archive = zipfile.ZipFile(file)
    parts = [part for part in archive.infolist() if re.fullmatch(_PART, part.filename.rpartition("/")[2])]
    if not parts:
        raise OpenMemError("holds no conversations.json; give the zip that has one, or unpack it and give a file")
    yield from map(archive.open, sorted(parts, key=lambda part: part.filename))


def _items(text: IO[str]) -> Iterator[Any]:
    """Yield the items of a JSON array, holding little more than one in memory."""
    decode, gap = json.JSONDecoder(strict=False).raw_decode, re.compile(r"[\s,]*+")
    buffer, at = text.read(CHUNK_CHARS).lstrip(), 1
    if not buffer.startswith("["):
        raise OpenMemError(_UNKNOWN)
    while True:
        at = found.end() if (found := gap.match(buffer, at)) else at
        if buffer.startswith("]", at):
            if (buffer[at + 1 :] + text.read(CHUNK_CHARS)).strip():
                raise ValueError
            return
        try:
            value, at = decode(buffer, at)
        except json.JSONDecodeError as error:
            is_unfinished = error.pos > len(buffer) - 16 or error.msg.startswith("Unterminated")
            if len(buffer) - at > MAX_CONVERSATION_CHARS:
                raise OpenMemError(
                    f"has a conversation of over {MAX_CONVERSATION_CHARS // 10**6} MB; remove it"
                ) from None
            if not (is_unfinished and (more := text.read(max(CHUNK_CHARS, len(buffer) - at)))):
                raise
            buffer, at = buffer[at:] + more, 0
        else:
            yield value


def _conversation(value: Any) -> Conversation:
    for key, parse in _PARSERS.items():
        if isinstance(value, dict) and key in value:
            return parse(value)
    raise OpenMemError(_UNKNOWN)
