"""A space's longer documents, stored as sessions whose turns are their sections."""

import re
import secrets
from collections.abc import Iterator

from openmem.memories.validation import printable
from openmem.models import Session, Turn
from openmem.scope import SPACE_HOST
from openmem.storage.store import Store
from openmem.text.redaction import redact

SECTION_CHARS = 1500


def store_page(store: Store, name: str, text: str, now: int) -> None:
    text = redact(printable(text))
    title = re.search(r"(?m)^# +(.{1,200})", text)
    session = store.sessions.save(Session(0, SPACE_HOST, name, None, title and title[1], False, True, now, None))
    # A key is used once, and a section that an edit took out may come back.
    store.turns.add(session, ((secrets.randbits(63), Turn("assistant", part, now)) for part in sections(text)))


def erase_page(store: Store, session: int) -> None:
    store.turns.erase_session(session)
    store.sessions.drop_title(session)


def sections(text: str) -> Iterator[str]:
    """Cut at headings, and a long section at the last paragraph or word that fits."""
    most = SECTION_CHARS
    fitting = rf"(?s)\S.{{0,{most}}}\Z|\S.{{200,{most}}}\n\n|\S.{{0,{most}}}\s|\S{{1,{most}}}"
    for section in re.split(r"(?m)^(?=#{1,6} )", text):
        yield from (part.strip() for part in re.findall(fitting, section))
