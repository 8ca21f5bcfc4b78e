"""Which memories an owner's words may bear on. The judge is slow, so this cheap estimate chooses what it reads."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log, sqrt
from typing import NamedTuple

from openmem.extraction.speech import Speech
from openmem.memories.announcing import announces_change
from openmem.models import Memory, Turn
from openmem.storage.store import Store
from openmem.storage.vectors import Vectors, stored_model
from openmem.text.stems import stems

LONGEST_PASSAGE = 400
MOST_PASSAGES = 6  # Of a turn, half from each end. What lies between is nearly always pasted.
LEAST_COSINE = 0.12
EVERYDAY_WEIGHT = 0.4
MOST_FOR_WORDS = 0.6
NEAR = 0.35
NEAR_IN_WORDS = 0.18
CUE_BONUS = 0.2
RETRACTION_BONUS = 0.6
LONGEST_RETRACTION = 120
LATEST = 2
ANSWERED_CHARS = 300
ANSWERED_WEIGHT = 0.8

# These only move a pair up the queue. They decide nothing.
_HINT = re.compile(
    r"""(?ix)\b(?:now|instead|since|actually|meant|updated|left|scratch|off|over|rid|jetzt|mehr|statt|maintenant|ahora
    |ya|agora|больше)\b|改|换|不用|现在|搬|忘|変"""
)
_RETRACTION = re.compile(
    r"""(?ix)\W*(?:(?:no|nope|oh|oops|wait|sorry|actually|ah|my\ bad|hm+)\W+){0,3}
    (?:i\ (?:meant|misspoke|mistyped)|correction|typo|that\ should\ (?:be|have\ been)|ich\ meinte|je\ voulais\ dire
    |quise\ decir)\b|\W*(?:不对|抱歉)?\W?我?(?:说|打)错了"""
)


class Bearing(NamedTuple):
    """`passage` is the owner's own words in `turn`."""

    strength: float
    nearness: float  # In words or meaning, whatever words of change there are. From 1 on, it is near.
    memory: Memory
    turn: Turn
    passage: str


class Shelf:
    """Memories, indexed by their words and their vectors."""

    def __init__(self, store: Store, memories: Sequence[Memory]) -> None:
        self.store = store
        self.memories = memories = sorted(memories, key=_last_affirmed)
        holders = defaultdict(list)
        for place, memory in enumerate(memories):
            for stem, weight in _weighed(memory.content).items():
                holders[stem].append((place, weight))
        # The rarer a word among the memories, the more it tells.
        rarity = {stem: log(1 + (len(memories) + 20) / (len(held) + 1)) for stem, held in holders.items()}
        sizes = [0.0] * len(memories)
        for stem, held in holders.items():
            for place, weight in held:
                sizes[place] += weight * rarity[stem]
        self._credits = {
            stem: [(place, weight * rarity[stem] / sqrt(10 * (sizes[place] + 10))) for place, weight in held]
            for stem, held in holders.items()
        }

    def bearings(self, speeches: Sequence[Speech]) -> Iterator[list[Bearing]]:
        """Yield for each turn the memories said before it that it may bear on."""
        for speech, cosines in zip(speeches, self._cosines([speech.turn for speech in speeches]), strict=True):
            turn = speech.turn
            found: dict[int, Bearing] = {}
            earlier = bisect_right(self.memories, turn.said_at, key=_last_affirmed)
            for passage in _passages(speech) if earlier else ():
                is_cued = announces_change(passage) or _HINT.search(passage)
                cue = RETRACTION_BONUS if is_retraction(passage) else CUE_BONUS if is_cued else 0
                # "Sorry, I meant pears" has nothing in common with what it corrects, but follows it.
                overlap = dict.fromkeys([*cosines, *(range(earlier)[-LATEST:] if cue else ())], 0.0)
                for stem, weight in _heard(passage, speech.before if cue else "").items():
                    for place, credit in self._credits.get(stem, ()):
                        overlap[place] = overlap.get(place, 0) + weight * credit
                for place, shared in overlap.items():
                    nearness = min(shared, MOST_FOR_WORDS) + cosines.get(place, 0)
                    if place < earlier and (place not in found or nearness + cue > found[place].strength):
                        memory, near = self.memories[place], NEAR if cosines else NEAR_IN_WORDS
                        found[place] = Bearing(nearness + cue, nearness / near, memory, turn, passage)
            yield list(found.values())

    def _cosines(self, turns: Sequence[Turn]) -> list[dict[int, float]]:
        """Return for each turn the memories nearest in meaning, by their place."""
        model = stored_model(self.store.db)
        mine = dict(Vectors(self.store.db, "memories").get(memory.id for memory in self.memories)) if model else {}
        if not (model and mine):
            return [{} for _ in turns]
        import numpy as np

        from openmem.inference.projection import project

        def matrix(vectors: dict[int, bytes], rows: Sequence[Memory | Turn]) -> "np.typing.NDArray[np.float32]":
            joined = b"".join(vectors.get(row.id, bytes(model.dimensions)) for row in rows)
            values = np.frombuffer(joined, np.int8).reshape(len(rows), model.dimensions).astype(np.float32)
            return project(values, model.name)

        theirs = dict(Vectors(self.store.db, "turns").get(turn.id for turn in turns))
        shelf, found = matrix(mine, self.memories), []
        for vector in matrix(theirs, turns):
            row = (shelf @ vector - model.baseline) / (1 - model.baseline)
            found.append({int(at): float(row[at]) for at in np.flatnonzero(row >= LEAST_COSINE)})
        return found


def is_retraction(text: str) -> bool:
    """Whether the words take back a slip, as "sorry, I meant pears" does."""
    return len(text) <= LONGEST_RETRACTION and bool(_RETRACTION.match(text))


def _passages(speech: Speech) -> list[str]:
    """Return runs of the owner's own sentences, each short enough for the judge to read whole."""
    text, runs = speech.turn.text, speech.spans[:1]
    for start, end in speech.spans[1:]:
        first, last = runs[-1]
        if end - first <= LONGEST_PASSAGE and not text[last:start].strip():
            runs[-1] = first, end
        else:
            runs.append((start, end))
    found = [text[start:end] for start, end in runs if end - start <= 2 * LONGEST_PASSAGE]
    return found if len(found) <= MOST_PASSAGES else found[: MOST_PASSAGES // 2] + found[-MOST_PASSAGES // 2 :]


def _heard(passage: str, answered: str) -> dict[str, float]:
    """Weigh a passage's stems, and those of what it answers: "no, it's pnpm now" does not name yarn, but that does."""
    context = dict.fromkeys(stems(answered[-ANSWERED_CHARS:], only_telling=True), ANSWERED_WEIGHT)
    return context | dict.fromkeys(_weighed(passage), 1.0)


def _weighed(text: str) -> dict[str, float]:
    weights = dict.fromkeys(stems(text), EVERYDAY_WEIGHT) | dict.fromkeys(stems(text, only_telling=True), 1.0)
    return {stem: weight for stem, weight in weights.items() if stem != "user"}


def _last_affirmed(memory: Memory) -> int:
    return max(memory.said_at, memory.edited_at or 0, memory.reviewed_at or 0)
