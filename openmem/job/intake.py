"""From the hosts' transcripts to stored, redacted turns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from hashlib import blake2b

from openmem.checkout import checkout_of
from openmem.errors import OpenMemError, OwnerUnknown
from openmem.files import modified_at, stamp_of
from openmem.hosts.base import End, Header, Rewind, Transcript
from openmem.hosts.registry import READERS
from openmem.job.report import Report
from openmem.job.withholding import Withholder, retracted_by
from openmem.memories.writer import Writer
from openmem.models import Progress, Session, Turn
from openmem.storage.sources import Source
from openmem.text.redaction import redact

BATCH_CHARS = 1_000_000


@dataclass
class _Piece:
    """What has been read of one transcript since the last commit."""

    host: str
    header: Header | None = None
    turns: list[tuple[int, Turn]] = field(default_factory=list)
    abandoned: list[str] = field(default_factory=list)
    source: Source | None = None


class Intake:
    """Reads with no lock held, and commits in batches. A cursor is saved with, or after, the turns before it."""

    def __init__(self, writer: Writer, report: Report) -> None:
        self.writer = writer
        self.store = writer.store
        self.report = report
        self.pieces: list[_Piece] = []
        self.chars = 0
        self.pauses = self.store.pauses.all()
        self.sessions: set[int] = set()  # Those that were read.
        self.retracted: list[Turn] = []
        self.project_of = cache(self.store.projects.register)

    def read_all(self, transcripts: list[Transcript], progress: Progress) -> None:
        # Oldest first, so that a turn belongs to the session that it was said in rather than to a fork.
        for done, transcript in enumerate(sorted(transcripts, key=lambda transcript: modified_at(transcript.path)), 1):
            self._read(transcript)
            progress("Reading transcripts", done, len(transcripts))
        self._commit()

    def take_all(self, host: str, events: Iterable[Header | Turn | Rewind]) -> None:
        """Store conversations that come from no transcript. Each starts with its header."""
        self.pieces.append(_Piece(host))
        for event in events:
            self._take(event)
        self._commit()

    def _read(self, transcript: Transcript) -> None:
        # A transcript that waits has no version, so every run tries it again.
        before = self.store.sources.get(transcript.path, transcript.part) or Source(
            transcript.path, transcript.part, transcript.host, ""
        )
        waiting = before._replace(version="", stamp=None, state="unreadable")
        self.pieces.append(_Piece(transcript.host))
        events = READERS[transcript.host].read(transcript, before.cursor, self.writer.settings)
        stamp = None if transcript.part else stamp_of(transcript.path)
        source = None
        while source is None:
            try:
                event = next(events)
            except OwnerUnknown as error:
                source = waiting._replace(state="owner unknown", problem=str(error))
            except (OpenMemError, OSError) as error:
                source = waiting._replace(problem=str(error))
            except Exception as error:  # One bad file never stops the rest. The message could quote it, so is left out.
                source = waiting._replace(problem=f"Reading it raised {type(error).__name__}; please report this.")
            else:
                if isinstance(event, End):
                    self.report.transcripts_read += 1
                    self.report.corrupt_lines += event.corrupt_lines
                    source = before._replace(
                        version=transcript.version,
                        cursor=event.cursor,
                        stamp=stamp if event.is_whole and self.pieces[-1].header else None,
                        state="stub" if event.is_stub else "read",
                        problem=None,
                    )
                else:
                    self._take(event)
        self.pieces[-1].source = source

    def _take(self, event: Header | Rewind | Turn) -> None:
        piece = self.pieces[-1]
        if isinstance(event, Turn):
            text = redact(event.text)
            piece.turns.append((_key(piece.host, event), Turn(event.role, text, *event[2:])))
            self.chars += len(text) + 100
            if self.chars > BATCH_CHARS:
                self._commit()
                self.pieces.append(_Piece(piece.host, piece.header))
        elif isinstance(event, Rewind):
            piece.abandoned += event.event_ids
        elif piece.header and piece.header.session != event.session:
            self.pieces.append(_Piece(piece.host, event))
        else:
            piece.header = event

    def _commit(self) -> None:
        has_rewinds = any(piece.abandoned for piece in self.pieces)
        with self.writer.changing() if has_rewinds else self.store.transaction():
            for piece in self.pieces:
                self._store(piece)
        self.pieces, self.chars = [], 0
        if self.retracted:
            from openmem.memories.forgetting import Eraser

            eraser = Eraser(self.writer)
            with eraser.erasing():
                for turn in self.retracted:
                    eraser.erase_turn(turn)
            self.retracted = []

    def _store(self, piece: _Piece) -> None:
        source = piece.source
        if piece.header and (header := self._session(piece, piece.header)):
            session = self.store.sessions.save(header)
            self.sessions.add(session)
            source = source._replace(session=session) if source else None
            self._add_turns(session, piece.turns)
            if piece.abandoned:
                self.writer.rewind(self.store.turns.abandon(session, piece.abandoned))
        if source:
            self.store.sources.save(source)

    def _add_turns(self, session: int, keyed: list[tuple[int, Turn]]) -> None:
        turns = self.store.turns
        withholder = Withholder(self.store.sessions.off_record(session), self.pauses)
        self.report.turns_stored += turns.add(session, [(key, withholder.screen(key, turn)) for key, turn in keyed])
        if withholder.state:
            self.store.sessions.set_off_record(session, withholder.state)
        for key, extent in withholder.retractions:
            self.retracted += retracted_by(self.store, session, turns.with_key(key), extent)

    def _session(self, piece: _Piece, header: Header) -> Session | None:
        """Return the session, unless it was held in a worktree, since removed, of an excluded repository."""
        name, folder = header.session, None if header.chats else header.folder
        project = self.project_of(folder, header.remote, header.branch) if folder else None
        if self.writer.settings.excludes_project(project):
            return None
        # People can choose a session's id, and one agent's chat must never join another's.
        if header.chats and self.store.sessions.is_in_other_chats(piece.host, name, header.chats):
            name = f"{header.chats}/{name}"
        return Session(
            id=0,
            host=piece.host,
            name=name,
            project=header.chats or project,
            title=redact(header.title) if header.title else None,
            is_group=header.is_group,
            is_headless=header.is_headless,
            started_at=min((turn.said_at for _, turn in piece.turns), default=None),
            active_at=max((turn.said_at for _, turn in piece.turns if turn.role == "owner"), default=None),
            folder=checkout.package if folder and (checkout := checkout_of(folder)) else None,
            branch=redact(header.branch) if header.branch else None,
        )


def _key(host: str, turn: Turn) -> int:
    digest = blake2b(f"{host}\0{turn.event_id}\0{turn.text}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
