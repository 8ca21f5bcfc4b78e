"""A made-up person's memory, for the page's tests and its screenshot."""

import time
import tomllib
import uuid
import zlib
from pathlib import Path
from types import SimpleNamespace

from openmem.memories.reconciling import Standing, Statement
from openmem.models import DAY, HOUR, Evidence, Run, Session, Turn
from openmem.storage.archives import Archive

API, SHOP = "/srv/code/ledger-api", "/srv/code/storefront"

SESSIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["session"]


def converse(memory, days_ago, host, project, title, said, replaces=()):
    """Store a session, and a run an hour later that extracts it. Its first memory `replaces` those given."""
    store, at = memory._store, int(time.time() - days_ago * DAY)
    name = str(uuid.uuid5(uuid.NAMESPACE_URL, title))
    with memory._writer.changing():
        session = store.sessions.save(Session(0, host, name, project, title, False, False, at, at))
        turns = [Turn("assistant", "Is there anything I should know before I start?", at)]
        for item in said:
            turns += [
                Turn("owner", f"One thing: {item['quote']} - then carry on.", at),
                Turn("assistant", "Noted.", at),
            ]
        store.turns.add(
            session, [(zlib.crc32(title.encode()) * 1000 + place, turn) for place, turn in enumerate(turns)]
        )
        turns = list(store.turns.of_session(session))
        made = []
        for item, turn in zip(said, turns[1::2], strict=True):
            evidence = Evidence(item["quote"], at, "extracted:ollama", host, name, turn.id)
            home = None if item.get("is_global") else project
            statement = Statement(item["content"], item.get("category", "fact"), 0.7, home, evidence)
            made.append(memory._writer.put(statement, Standing()).memory)
        for old in replaces:
            store.memories.update(old, superseded_by=made[0].id, updated_at=at + HOUR)
        store.stretches.add(session, turns[0].id, turns[-1].id, at)
        store.stretches.finish(store.stretches.extracted_by(None)[0], "ollama", len(made), at + HOUR)
        saved = 0 if host == "codex" else 2_100_000 * len(title)
        if saved:
            files = (f"{name}.jsonl", f"archive/{name}.zst")
            store.archives.add(Archive(0, session, *files, "stubbed", saved, "", 0, saved, at + HOUR, "reduced"))
        store.runs.add(Run(at + HOUR, at + HOUR + 5, True, len(made), len(replaces), saved, None))
    return made


def put(memory, content, days_ago=0, source="manual", project=None, category="fact", **changes):
    """Store a memory that no conversation gave."""
    evidence = Evidence(content, int(time.time() - days_ago * DAY), source)
    with memory._writer.changing():
        added = memory._writer.put(Statement(content, category, 0.5, project, evidence), Standing()).memory
        return memory._store.memories.update(added, **changes) if changes else added


def suggest(memory, content, days_ago=1, project=SHOP, importance=0.2):
    """Store a suggestion, with the session that it was said in."""
    (made,) = converse(memory, days_ago, "codex", project, content, [{"content": content, "quote": content}])
    return memory._store.memories.update(made, importance=importance)


def doubt(memory, doubted, words, days_ago=0.5):
    """Let the owner's later words put a memory in doubt."""
    at = int(time.time() - days_ago * DAY)
    with memory.together():
        session = memory._store.sessions.save(Session(0, "codex", words, doubted.project, None, False, False, at, at))
        memory._store.turns.add(session, [(at, Turn("owner", words, at))])
        (turn,) = memory._store.turns.of_session(session)
        return memory._store.memories.update(doubted, doubt=words, doubted_at=at, doubt_turn=turn.id)


def fill(memory):
    """Return the ids that tests refer to, by name."""
    made = []
    for session in SESSIONS:
        made += converse(memory, **session, replaces=made[:1] if session is SESSIONS[-1] else ())
    return SimpleNamespace(
        old=made[0].id,
        new=made[-2].id,
        plain=made[1].id,
        pinned=memory.update(made[8].id, importance=1.0, tags=["health"]).id,
        by_agent=put(memory, "The migrations must run before the tests.", 1.5, "agent", API).id,
        shared=put(memory, "Deploys are frozen on Fridays after noon.", 3, tags=("deploy",), space="team").id,
    )
