"""The step that, once after an upgrade, takes out what today's code would not have stored."""

from typing import TYPE_CHECKING

from openmem.job.state import Job
from openmem.storage import screening
from openmem.storage.memories import ANY

if TYPE_CHECKING:
    from openmem.memories.forgetting import Eraser


def screen_stored(job: Job) -> None:
    if not screening.is_due(job.store.db):
        return
    from openmem.memories.forgetting import Eraser
    from openmem.text.redaction import redact

    eraser = Eraser(job.writer)
    with eraser.erasing():
        eraser.scrubber.requoted |= screening.redact_quotes_and_titles(job.store.db, redact)
        for memory in list(job.store.memories.find(ANY)):
            if (content := redact(memory.content)) != memory.content:
                eraser.scrubber.requoted.add(job.writer.amend(memory, content=content).id)
        for session in job.store.sessions.find():
            _screen_session(eraser, session.id)
        screening.finish(job.store.db)


def _screen_session(eraser: "Eraser", session: int) -> None:
    from openmem.job.withholding import Withholder, retracted_by
    from openmem.text.redaction import redact

    store, withholder = eraser.store, Withholder(None, [])
    for turn in list(store.turns.of_session(session)):
        if (text := redact(turn.text)) != turn.text:
            store.turns.rewrite(turn.id, text)
        said = turn._replace(text=text)
        if (left := withholder.screen(turn.id, said).text) != text:
            eraser.erase_turn(said, left)
    for turn_id, extent in withholder.retractions:
        for turn in retracted_by(store, session, turn_id, extent):
            eraser.erase_turn(turn)
    if withholder.state:
        store.sessions.set_off_record(session, withholder.state)
