"""Time each view of the review page, and its bulk changes, on a made-up memory.

python -m benchmarks.page [MEMORIES]
"""

import itertools
import os
import random
import statistics
import sys
import tempfile
import time

from werkzeug.test import Client

from openmem.api import OpenMem
from openmem.host_names import HOST_NAMES
from openmem.models import CATEGORIES, HOUR, Evidence, Memory, Run, Session, Turn
from openmem.storage.memories import new_uid
from openmem.web.app import create_app
from openmem.web.state import MOST_AT_ONCE, Site

PER_SESSION = 8
PROJECTS = [None, *(f"/code/project-{number}" for number in range(40))]
WORDS = [f"word{rank}" for rank in range(1, 20_001)]
WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, 20_001)))  # Zipf's law.
VIEWS = {
    "Memories": "/",
    "Memories, last page": "/?page=99999",
    "By project and category": "/?project=project-7&category=fact",
    "By tag": "/?tag=deploy",
    "By host": "/?host=codex",
    "Most used first": "/?order=access",
    "Search, a rare word": "/?q=word5000",
    "Search, three words": "/?q=word20+word300+word4000",
    "Search, a word in most memories": "/?q=word1",
    "One memory": "/memories/500",
    "Review": "/review",
    "Review, suggestions only": "/review?only=suggestion",
    "Before deleting one": "/delete?ids=500",
    "Search conversations": "/sessions?q=word20+word300+word4000",
    "Projects": "/projects",
    "One project": "/project?project=/code/project-7",
    "Activity": "/activity",
    "Sessions": "/sessions",
    "One session": "/sessions/50",
    "OPENMEM.md": "/context?project=project-7",
    "Health": "/health",
}


def fill(memory: OpenMem, size: int) -> None:
    """Store sessions two hours apart, each with its turns, its memories and the run that extracted them."""
    store, dice, sessions = memory._store, random.Random(1), size // PER_SESSION
    with store.transaction():
        for number in range(sessions):
            at = int(time.time()) - 2 * HOUR * (sessions - number)
            host, name, project = dice.choice(HOST_NAMES), new_uid(), dice.choice(PROJECTS)
            session = store.sessions.save(Session(0, host, name, project, f"Session {number}", False, False, at, at))
            said = [" ".join(dice.choices(WORDS, cum_weights=WEIGHTS, k=14)) for _ in range(PER_SESSION)]
            store.turns.add(session, [(dice.getrandbits(63), Turn("owner", text, at)) for text in said])
            turns = list(store.turns.of_session(session))
            for turn in turns:
                tags = ("deploy",) * (dice.random() < 0.05)
                about = (dice.choice(CATEGORIES), round(dice.random(), 1), project, tags, "extracted:heuristic")
                added = store.memories.insert(Memory(0, new_uid(), turn.text, *about, host, name, at, at, at))
                store.memories.add_evidence(added.id, Evidence(turn.text, at, added.source, host, name, turn.id))
            store.memories.update(store.memories.get(added.id - 1), superseded_by=added.id)
            store.stretches.add(session, turns[0].id, turns[-1].id, at)
            store.stretches.finish(store.stretches.extracted_by(None)[0], "heuristic", PER_SESSION, at)
            store.runs.add(Run(at, at + 1, True, PER_SESSION, 1, 0, None))
    store.optimize()


def report(client: Client, name: str, path: str, repeats: int = 5, form: dict[str, str] | None = None) -> None:
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        response = client.open(path, method="POST" if form else "GET", data=form, buffered=True)
        seconds.append(time.process_time() - start)
        assert response.status_code in (200, 303), response.text
    print(f"| {name} | {1000 * statistics.median(seconds):,.0f} |", flush=True)


def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, PATH=home, OPENMEM_EXTRACTOR="heuristic", OPENMEM_EMBEDDER="off")
        with OpenMem() as memory:
            fill(memory, size)
            client = Client(create_app(Site(memory)))
            print(f"| View, at {size:,} memories | CPU ms |\n|---|--:|")
            for name, path in VIEWS.items():
                report(client, name, path)
            report(client, "Keep, in review", "/review/5000", repeats=1, form={"choice": "keep"})
            for count in (1, MOST_AT_ONCE):
                form = {"ids": ",".join(map(str, range(count + 1, 2 * count + 1))), "place": PROJECTS[1]}
                for name, path in (("Pin", "/change/pin"), ("Move", "/change/move"), ("Delete", "/delete/confirmed")):
                    report(client, f"{name} {count:,}", path, repeats=1, form=form)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
