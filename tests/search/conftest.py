import random
import time
from itertools import count

import pytest

from openmem.models import Memory, Session, Turn
from openmem.search.finder import Finder
from openmem.storage.memories import new_uid
from openmem.storage.store import Store
from tests.fake_ollama import FakeOllama

TOPICS = (("car", "vehicle", "hatchback"), ("tea", "drink", "oolong"), ("dog", "pet", "beagle"))


def topic_vector(text):
    """Texts on one topic are near, and all others are nearly at right angles."""
    topic = next((topic for topic in TOPICS if any(word in text.lower().split() for word in topic)), text)
    shared, own = random.Random(str(topic)), random.Random(f"own {text}")
    vector = [shared.gauss() + own.gauss(sigma=0.5) for _ in range(300)]
    length = sum(value * value for value in vector) ** 0.5
    return [value / length for value in vector]


@pytest.fixture
def store(settings):
    store = Store.open(settings.db)
    store.db.execute("PRAGMA synchronous = OFF")
    yield store
    store.close()


@pytest.fixture
def finder(store, settings):
    return Finder(store, settings)


@pytest.fixture
def ollama(monkeypatch):
    with FakeOllama() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.host)
        server.vector = topic_vector
        yield server


@pytest.fixture
def semantic(store, settings, ollama):
    return Finder(store, settings._replace(embedder="ollama:all-minilm"))


@pytest.fixture
def keep(store):
    """Store a memory as it is given."""

    def keep(content, **fields):
        at = fields.pop("said_at", int(time.time()))
        memory = Memory(0, new_uid(), content, "fact", 0.5, None, (), "manual", None, None, at, at, at)
        return store.memories.insert(memory._replace(**fields))

    return keep


@pytest.fixture
def talk(store):
    """Store a session in which owner and assistant take turns, and return its turns."""
    numbers = count(1)

    def talk(*texts, project="/code/shop", at=1_750_000_000, host="codex", name=None):
        session = store.sessions.save(
            Session(0, host, name or f"s{next(numbers)}", project, None, False, False, at, at)
        )
        roles = (("owner", "assistant")[place % 2] for place in count())
        turns = [Turn("action" if text.startswith(("edited ", "ran ")) else next(roles), text, at) for text in texts]
        store.turns.add(session, zip(numbers, turns, strict=False))
        return list(store.turns.of_session(session))

    return talk


@pytest.fixture
def work(store):
    """Store a session of (role, text) pairs, and return its turns."""
    numbers = count(10**6)

    def work(*said, at=1_750_000_000, **fields):
        session = Session(0, "codex", f"w{next(numbers)}", "/code/shop", None, False, False, at, at)
        session_id = store.sessions.save(session._replace(**fields))
        store.turns.add(session_id, zip(numbers, [Turn(role, text, at) for role, text in said], strict=False))
        return list(store.turns.of_session(session_id))

    return work
