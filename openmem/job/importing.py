"""`openmem import`: a chat export goes the way of transcripts, and anything else becomes memories at once."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.hosts.base import Header, Rewind
from openmem.hosts.text import MAX_TURN_CHARS, fit
from openmem.hosts.wrappers import unwrap
from openmem.job.intake import Intake
from openmem.job.report import Report
from openmem.memories.validation import printable
from openmem.memories.writer import Writer
from openmem.models import Progress, Turn
from openmem.scope import IMPORTED_CHATS
from openmem.storage.imported import stored_events
from openmem.storage.store import Store
from openmem.transfer.chats.conversation import Conversation
from openmem.transfer.chats.reading import find_export, read_conversations
from openmem.transfer.importing import Imported, import_memories


def import_path(writer: Writer, path: Path, project: str | None, progress: Progress) -> Imported:
    path = Path(os.path.abspath(os.path.expanduser(path)))
    if not (files := find_export(path)):
        return import_memories(writer, path, project)
    if project:
        raise OpenMemError("Imported chats stay with your assistants, and join no project; leave --project out.")
    _check(files, progress)
    report, tally = Report(), Counter[str]()
    intake = Intake(writer, report)
    for host, chats in groupby(read_conversations(files, "Importing chats", progress), lambda chat: chat.host):
        intake.take_all(host, _events(writer.store, chats, tally))
    return Imported([], conversations=tally.pop("new", 0), turns=report.turns_stored, **tally)


def _check(files: list[Path], progress: Progress) -> None:
    """Read the whole export once, so that a fault at its end still changes nothing."""
    try:
        seen = {(chat.account, bool(chat.turns)) for chat in read_conversations(files, "Checking the export", progress)}
    except OpenMemError as error:
        raise OpenMemError(f"{error}. Nothing was imported.") from None
    if seen and not any(has_turns for _, has_turns in seen):
        raise OpenMemError(f"{files[0]} has no message that OpenMem can read; if it is not empty, upgrade OpenMem.")
    accounts = {account for account, _ in seen if account}
    if len(accounts) > 1:
        raise OpenMemError(f"{files[0]} holds the chats of {len(accounts)} people; import an export of your own alone.")


def _events(store: Store, chats: Iterable[Conversation], tally: Counter[str]) -> Iterator[Header | Turn | Rewind]:
    for chat in chats:
        stored = stored_events(store.db, chat.host, chat.name)
        # An older export knows nothing of a later change of branch.
        is_current = chat.changed_at >= max(stored.values(), default=0)
        rewound = tuple(sorted(chat.abandoned & stored.keys()))
        if chat.is_withheld:
            tally["withheld"] += 1
        elif is_current and (rewound or any(turn.event_id not in stored for turn in chat.turns)):
            tally["new"] += 1
            yield Header(chat.name, chats=IMPORTED_CHATS, title=_fit(chat.title or "") or None)
            yield from [Rewind(rewound)] if rewound else []
            for turn in chat.turns:
                yield turn._replace(text=_fit(unwrap(turn.text).text if turn.role == "owner" else turn.text))
        else:
            tally["known"] += bool(chat.turns)


def _fit(text: str) -> str:
    return fit(printable(text), MAX_TURN_CHARS)
