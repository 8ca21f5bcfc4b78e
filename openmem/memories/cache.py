"""openmem-cache.json: the top memories, for other tools to read."""

import json
import time

from openmem.files import locking, write_atomically
from openmem.models import Memory
from openmem.scope import Filter, Scope
from openmem.settings import Settings
from openmem.storage.store import Store

KEPT = 20


def refresh_cache(store: Store, settings: Settings) -> None:
    # Reading under the lock keeps a slower writer from putting an older list back.
    with locking(settings.folder):
        # Private life, and an OpenClaw agent's own memories, are not for other tools.
        shown = Filter(Scope(with_all_code=True, without=store.projects.excluded(settings)), trusted_only=True)
        memories = store.memories.find(shown, limit=max(KEPT, settings.bootstrap_limit))
        cache = {"updated_at": int(time.time()), "memories": list(map(_entry, memories))}
        data = json.dumps(cache, ensure_ascii=False, indent=1).encode()
        write_atomically(settings.cache_file, data, durable=False)


def _entry(memory: Memory) -> dict[str, object]:
    return {name: getattr(memory, name) for name in ("id", "content", "category", "importance", "project", "source")}
