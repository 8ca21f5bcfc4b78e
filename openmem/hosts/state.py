"""A transcript's cursor."""

import msgspec


class State(msgspec.Struct, omit_defaults=True):
    """What a reading hands to the next. It is stored unredacted, so it never holds conversation text."""

    place: str = ""
    rules: str = ""
    session: str = ""
    folder: str | None = None
    branch: str | None = None
    remote: str | None = None
    said_at: int = 0
    tip: str = ""
    chain: str = ""  # Digest of the turns so far, from which missing event ids are made.
    is_group: bool = False
    is_headless: bool = False
    is_known: bool = False
    is_stub: bool = False
    is_skipped: bool = False  # Nobody attended the session, or its folder is excluded.
    is_away: bool = False  # The session has moved into an excluded folder.
    is_muted: bool = False  # The assistant is not answering the owner.
    is_after_reset: bool = False
    marks: set[str] = set()  # A parser's own switches.
    calls: set[str] = set()  # The ids of tool calls whose results are awaited.
    spoken: set[str] = set()  # The ids of what was said, for hosts whose rewind erases it.
    unknown: dict[str, int] = {}  # How often each unknown record kind or wrapper was met.
