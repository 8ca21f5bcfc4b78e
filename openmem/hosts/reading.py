"""One reading of a transcript: the cursor, and torn and corrupt lines."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from openmem.errors import Unreadable
from openmem.hosts.base import End, Event, Rewind
from openmem.hosts.branches import StartOver
from openmem.hosts.lines import FileLog, Log, decode, open_log
from openmem.hosts.listing import rules_of
from openmem.hosts.parsing import Parser
from openmem.hosts.state import State
from openmem.settings import Settings

_STATES = msgspec.json.Decoder(State)


def read_file(
    parser: type[Parser[Any]], path: str, cursor: str | None, settings: Settings, kind: type[FileLog] = FileLog
) -> Iterator[Event]:
    with open_log(path, kind) as log:
        yield from read_log(log, cursor, rules_of(settings), lambda state: parser(path, settings, state))


def read_log(log: Log, cursor: str | None, rules: str, parser_for: Callable[[State], Parser[Any]]) -> Iterator[Event]:
    """Read on from `cursor`, or from the start when the log was rewritten or the rules have changed."""
    state = decode(_STATES, cursor.encode()) if cursor else None
    spoken = set(state.spoken) if state and state.rules == rules else set()
    if cursor and state and state.rules == rules and state.place and log.still_has(state.place):
        try:
            yield from _read(log, parser_for(state), cursor, spoken)
            return
        except StartOver:
            pass
    yield from _read(log, parser_for(State(rules=rules)), "", spoken)


def _read(log: Log, parser: Parser[Any], cursor: str, spoken_before: set[str]) -> Iterator[Event]:
    state, events = parser.state, parser.events
    parser.changed_at = min(log.changed_at, parser.now)
    corrupt = unknown = torn = 0
    for line in log.lines(state.place):
        if state.is_skipped:
            torn = len(line)
            break
        record = decode(parser.decoder, line)
        if record is not None:
            kind = parser.take(record)
            state.is_known |= kind == "known"
            state.is_stub = kind == "stub" and not state.is_known
            unknown += kind == "unknown"
            if events:
                yield from events
                events.clear()
        elif not line.endswith(b"\n"):
            torn, parser.is_whole, state.is_stub = len(line), False, False
            parser.miss(line)
        elif not line.isspace():
            corrupt, state.is_stub = corrupt + 1, False
            parser.miss(line)
    if not (state.is_known or state.is_skipped) and (corrupt or unknown or (torn and not state.session)):
        raise Unreadable(f"{log.name} holds no record that OpenMem knows; update OpenMem, or move the file away.")
    parser.finish()
    yield from events
    if (erased := spoken_before - state.spoken) and state.session and not (corrupt or torn or state.is_skipped):
        yield Rewind(tuple(sorted(erased)))
    if not parser.is_undecided:
        state.place, state.tip = log.place(torn), parser.branches.tip
        cursor = msgspec.json.encode(state, order="deterministic").decode()
    yield End(cursor, corrupt, parser.is_whole, state.is_stub)
