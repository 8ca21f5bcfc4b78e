"""The bare work that `speed` compares OpenMem with, and the filling of a store. Each runs in a process of its own."""

import random
import sqlite3
import sys
import time
from pathlib import Path


def decode_into_fts(history, database):
    """Decode every line of every transcript, and index what was said, with one commit a session."""
    import msgspec

    class Block(msgspec.Struct):
        text: str = ""

    class Message(msgspec.Struct):
        content: str | list[Block] = ""

    class Record(msgspec.Struct):
        message: Message = msgspec.field(default_factory=Message)

    decode = msgspec.json.Decoder(Record).decode
    db = sqlite3.connect(database)
    db.executescript("PRAGMA journal_mode = WAL; CREATE VIRTUAL TABLE said USING fts5 (text, tokenize = porter)")
    for path in Path(history).glob(".claude/projects/*/*.jsonl"):
        with open(path, "rb") as lines, db:
            for line in lines:
                content = decode(line).message.content
                if text := content if isinstance(content, str) else "".join(block.text for block in content):
                    db.execute("INSERT INTO said VALUES (?)", [text])


def embed_stored(database):
    """Put the stored texts through the default model, or every nth of very many, and print n."""
    from openmem.inference.embedder import MAX_CHARS
    from openmem.inference.minilm import MiniLM

    model = MiniLM(Path(database).parent / "embedder")
    db = sqlite3.connect(database)
    (step,) = db.execute("SELECT max(1, count(*) / 90000) FROM turns").fetchone()
    print(step)
    spoken = "SELECT text FROM turns WHERE role IN ('owner', 'assistant') AND id % :step = 0"
    texts = f"SELECT content FROM memories WHERE id % :step = 0 UNION ALL {spoken}"
    rows = db.execute(texts, {"step": step})
    while batch := rows.fetchmany(512):
        model.embed([text[:MAX_CHARS] for (text,) in batch])


def fetch_embedder():
    from openmem.inference.embedder import download_embedder
    from openmem.settings import load_settings

    download_embedder(load_settings())


def top_up(total):
    """Add sentences of the history as memories until there are `total`, and print some of its questions."""
    from openmem import OpenMem
    from openmem.models import CATEGORIES, DAY, Memory
    from openmem.storage.memories import new_uid

    chance = random.Random(0)
    with OpenMem() as memory, memory._writer.changing():
        said = [turn.text for turn in memory._store.turns.select("t.role IN ('owner', 'assistant') LIMIT 100000")]
        sentences = [part for text in said for part in text.split(". ") if 30 < len(part) < 200 and "?" not in part]
        projects = [None, None, *memory._store.projects.stored_keys()]
        for _ in range(int(total) - memory.stats().total_memories):
            at = int(time.time() - chance.random() * 365 * DAY)
            details = (chance.choice(CATEGORIES), chance.randrange(3, 9) / 10, chance.choice(projects), (), "manual")
            memory._writer.insert(Memory(0, new_uid(), chance.choice(sentences), *details, None, None, at, at, at))
        memory._store.optimize()
    questions = [text for text in said if "?" in text and 25 < len(text) < 150 and "\n" not in text]
    print(*chance.choices(questions, k=300), sep="\n")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
