"""`openmem import`: everything is read and checked first, then written in one transaction."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from openmem.errors import OpenMemError
from openmem.memories.fingerprint import fingerprint
from openmem.memories.reconciling import Standing, Statement, reconcile
from openmem.memories.writer import Writer
from openmem.models import Memory
from openmem.storage.imported import claim_note
from openmem.transfer.inputs import read_text
from openmem.transfer.native import native_notes, origin_of
from openmem.transfer.notes import Note, list_notes
from openmem.transfer.placing import Placer
from openmem.transfer.records import Record, is_json, read_records
from openmem.transfer.restoring import Restorer


class Imported(NamedTuple):
    added: list[Memory]
    replaced: int = 0  # Memories that a newer note made history.
    updated: int = 0  # Memories of which the export had a newer copy.
    known: int = 0
    forgotten: int = 0  # Left out, because the person deleted or corrected them here.
    conversations: int | None = None  # Those of a chat export that had something new.
    turns: int = 0
    withheld: int = 0  # Conversations that the person told the service not to remember.


def import_memories(writer: Writer, path: Path, project: str | None = None) -> Imported:
    """Import a file or folder. `project` takes what would be global."""
    records, notes = _read(path, writer)
    origins = [(record.memory.content, record.said_in) for record in records]
    origins += [(note.statement.content, note.said_in) for note in notes]
    placer = Placer(writer.store.projects, project, unsorted=[text for text, said_in in origins if said_in])
    with writer.changing([text for text, _ in origins]):
        if not records:
            return _remember(writer, notes, placer)
        return _restore(writer, [r._replace(memory=placer.placed(r.memory, r.said_in, r.identity)) for r in records])


def _read(path: Path, writer: Writer) -> tuple[list[Record], list[Note]]:
    if not path.exists():
        raise OpenMemError(f"There is no file or folder {path}; check the path.")
    if (native := native_notes(path, writer.settings, writer.store.projects)) is not None:
        return [], native
    if path.is_dir():
        files = sorted(file for file in path.glob("*.md") if file.is_file())
        notes = [note for file in files for note in list_notes(origin_of(file), read_text(file))]
    elif is_json(path, text := read_text(path)) or not text.strip():
        return read_records(path, text), []
    else:
        notes = list(list_notes(origin_of(path), text))
    if not notes:
        raise OpenMemError(f"{path} holds no export and no Markdown list; start each memory's line with a dash.")
    return [], notes


def _restore(writer: Writer, records: list[Record]) -> Imported:
    restorer = Restorer(writer)
    restorer.restore(records)
    added = (writer.store.memories.get(memory.id) or memory for memory in restorer.added)
    return Imported(list(added), **restorer.tally)


def _remember(writer: Writer, notes: list[Note], placer: Placer) -> Imported:
    added, tally = [], Counter[str]()
    in_files = {note.statement.content for note in notes}
    for note in sorted(notes, key=lambda note: note.statement.evidence.said_at):
        statement = placer.placed(note.statement, note.said_in)
        # A file's date moves with every edit, so it cannot show that the note was written after the deletion.
        if writer.store.memories.is_barred(fingerprint(statement.content), 0):
            tally["forgotten"] += 1
        elif not claim_note(writer.store.db, note.statement.project or placer.home, statement.content):
            tally["known"] += 1
        elif (
            outcome := writer.put(statement, _standing(writer, statement, note.is_dated, in_files))
        ).action == "duplicate":
            tally.update(known=1, replaced=len(outcome.replaced))
        else:
            added.append(outcome.memory)
            tally.update(replaced=len(outcome.replaced))
    return Imported(added, **tally)


def _standing(writer: Writer, statement: Statement, is_dated: bool, in_files: set[str]) -> Standing:
    """A note replaces only what it is known to follow: what has an earlier date, or the line that it was before."""
    said, standing = statement.evidence, reconcile(writer.finder, statement)

    def follows(memory: Memory) -> bool:
        was_this_line = memory.source == said.source and memory.content not in in_files
        return was_this_line or (is_dated and memory.said_at < said.said_at)

    return standing._replace(replaces=tuple(filter(follows, standing.replaces)))
