"""Emptying the turns that must not be stored: off the record, private, or said during a pause."""

from openmem.models import Turn
from openmem.storage.store import Store
from openmem.text.off_record import Extent, is_back_on_record, off_record_extent, without_private


class Withholder:
    """Follows one session's turns in order. `state` is where the last reading left it."""

    def __init__(self, state: str | None, pauses: list[range]) -> None:
        self.state = state
        self.pauses = pauses
        self.retractions: list[tuple[int, Extent]] = []  # The keys of turns that also ask for earlier ones to go.

    def screen(self, key: int, turn: Turn) -> Turn:
        """Return the turn as it may be stored. An empty one keeps its key, so that no copy of it is stored later."""
        text = without_private(turn.text)
        if turn.role != "owner":
            return turn._replace(text="" if self.state in ("turn", "session") or self._is_paused(turn) else text)
        if self.state == "session" and not is_back_on_record(text):
            return turn._replace(text="")
        extent = off_record_extent(text)
        if extent in ("last turn", "session"):
            self.retractions.append((key, extent))
        is_withheld = extent is not None or self._is_paused(turn)
        if extent in ("rest of session", "session", "project"):
            self.state = "session"
        elif is_withheld or text != turn.text:
            self.state = "turn"  # The reply may repeat it.
        else:
            self.state = self.state and "over"
        return turn._replace(text="" if is_withheld else text)

    def _is_paused(self, turn: Turn) -> bool:
        return any(turn.said_at in pause for pause in self.pauses)


def retracted_by(store: Store, session: int, turn_id: int, extent: Extent) -> list[Turn]:
    """Return the stored turns that a later request covers."""
    first = store.turns.last_typed_before(session, turn_id) if extent == "last turn" else 0
    return list(store.turns.of_session(session, first, turn_id))
