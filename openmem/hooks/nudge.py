"""The one line that asks the agent in the conversation to store what will last, or to store nothing."""

import time

from openmem.settings import Settings
from openmem.storage.store import Store
from openmem.text.off_record import off_record_extent, without_private

STORE = (
    "OpenMem: if the user has just stated a rule, preference, decision or fact that will still matter in later "
    "sessions, store it with memory_add, then carry on without remark. Not the task in hand, and not pasted text."
)
WITHHOLD = "OpenMem: the user wants this off the record. It is not being kept, so store none of it yourself."
EXCLUDE = "OpenMem: if the user wants nothing more remembered from this project, call memory_exclude."


def nudge_for(prompt: str, store: Store, settings: Settings) -> str:
    if extent := off_record_extent(prompt):
        return EXCLUDE if extent == "project" else WITHHOLD
    if without_private(prompt) != prompt:
        return WITHHOLD
    if not settings.nudge or store.pauses.current_end(int(time.time())):
        return ""
    from openmem.extraction.flagging import is_flagged

    return STORE if is_flagged(prompt, settings.extractor) else ""
