"""What an owner's turn does to a memory that it outdates: it replaces it, ends it, or stands beside it in doubt."""

import re
from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import NamedTuple

from openmem.extraction.reach import allowed_reach
from openmem.extraction.vetoes import is_barred
from openmem.inference.judge import DOUBTFUL, SURE, Judgement, Pair
from openmem.inference.picker import LASTING, LIKELY, Pick, Picker, Prompt
from openmem.memories.announcing import announces_change
from openmem.memories.bearing import Bearing, is_retraction
from openmem.memories.comparing import REPLACED, are_same, judge, vetoed
from openmem.memories.reconciling import Statement, successor_of
from openmem.memories.walls import CERTAIN, JUDGED, Effect, effect_on, is_within
from openmem.memories.writer import Writer
from openmem.models import Evidence, Memory, Outcome, Session
from openmem.scope import Agent, Filter, Place, place_of
from openmem.text.sentences import spans

RECENT_TURNS = 10
# Words that change one thing sound like a change to any other, so a memory may have to be this near them.
NEAR = 1
CLEARLY_NEAR = 1.3
VERY_NEAR = 2
_ONLY_HERE = re.compile(
    r"""(?ix)\b(?:here(?!\ on)|hier|ici|aquí|(?:this|that|dies\w\w|ce|este)\ (?:\w+\ )?
    (?:repo\w*|proje\w+|proyecto|code\ ?base|app|service|package|client|team|one|chat|session|task|time))\b
    |这个|本项目|这里|この"""
)


class Change(NamedTuple):
    memory: Memory
    later: Statement
    is_sure: bool
    is_ending: bool


class Changes:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.store = writer.store
        self.spent: set[int] = set()  # The turns that surely changed a memory.

    def weigh(self, bearing: Bearing, pair: Pair, judgement: Judgement, rivals: Sequence[float]) -> Change | None:
        """Return the change, if there is one and it may be made. This runs models, and writes nothing.

        `rivals` holds how likely the same words are to outdate each other memory that was judged.
        """
        memory, turn = bearing.memory, bearing.turn
        is_slip = self._takes_back(bearing)
        if judgement.outdated < DOUBTFUL and not is_slip:
            return None
        session = self.store.sessions.get(turn.session)
        words = pair.later if is_slip else _trimmed(pair, judgement)
        worth = 1 if is_slip or announces_change(words) else self._worth(words)
        if judgement.outdated < SURE and worth < LIKELY:
            return None
        judgement = REPLACED if is_slip else vetoed(judgement, words)
        said = Evidence(words, turn.said_at, JUDGED, session.host, session.name, turn.id)
        later = successor_of(memory, said)._replace(heard_by=Agent(session.project))
        if memory.reach == "project":
            later = later._replace(folder=session.folder)
        effect = effect_on(memory, later.as_memory(), judgement.outdated, is_lasting=worth >= LASTING)
        effect = self._among_others(effect, bearing, judgement.outdated, () if is_slip else rivals)
        if not effect or is_barred(words) or are_same(memory.content, words):
            return None
        is_ending = judgement.ends > judgement.replaces
        if memory.reach == "work" and _ONLY_HERE.search(pair.later):
            return None
        place = self._place(memory, session, pair._replace(later=words), is_slip)
        if place != (memory.project, memory.is_life):
            # The words stay where they were said. They retire a rule of all agents only if it came from there.
            is_theirs = memory.is_life or self.store.memories.said_in(memory.id) == {session.project}
            if effect != "replaces" or not (is_theirs or (is_ending and judgement.outdated >= CERTAIN)):
                return None
            later = later._replace(project=place.project, is_life=place.is_life, is_placed=False)
        self.spent |= {turn.id} if effect == "replaces" else set()
        return Change(memory, later, effect == "replaces", is_ending)

    def make(self, change: Change) -> Outcome | None:
        """Make a change, unless its memory or its words have changed since it was weighed. A doubt has no outcome."""
        said = change.later.evidence
        memory = self.store.memories.get(change.memory.id, Filter())
        turn = self.store.turns.get(said.turn or 0, Filter())
        if not (memory and turn and memory.content == change.memory.content and said.quote in turn.text):
            return None
        if not change.is_sure:
            self.writer.doubt(memory, said)
            return None
        picked = self._picked(memory, said)
        if change.is_ending or (not picked and self.writer.is_barred(change.later)):
            ended = self.writer.amend(self.writer.retire(memory), doubt_turn=said.turn)
            if is_within(memory, change.later.as_memory()):
                ended = self.writer.doubt(ended, said)
            return Outcome("duplicate", ended, (ended,))
        outcome = Outcome("duplicate", picked) if picked else self.writer.remember(change.later)
        if memory.id in (outcome.memory.id, *(old.id for old in outcome.replaced)):
            return outcome
        replaced = self.writer.supersede(memory, outcome.memory)
        return Outcome(outcome.action, self.writer.inherit(outcome.memory, memory), (*outcome.replaced, replaced))

    def _among_others(self, effect: Effect, bearing: Bearing, outdated: float, rivals: Sequence[float]) -> Effect:
        """Return what is left of an effect, given that the words may be about another memory."""
        if effect == "replaces" and rivals and outdated < CERTAIN and bearing.nearness < VERY_NEAR:
            effect = None if bearing.memory.is_suggestion else "doubts"
        if self._has_replaced(bearing.turn.id):
            least = VERY_NEAR if effect == "replaces" else inf
        else:
            least = CLEARLY_NEAR if max(rivals, default=0) >= DOUBTFUL else NEAR if effect == "doubts" else 0
        return effect if bearing.nearness >= least else None

    def _has_replaced(self, turn: int) -> bool:
        memories = self.store.memories
        return turn in self.spent or any(memories.replaced_by(memory.id) for memory in memories.resting_on([turn]))

    def _takes_back(self, bearing: Bearing) -> bool:
        """Whether the owner corrects a slip in their previous turn, which said little but this memory."""
        if not is_retraction(bearing.passage):
            return False
        earlier = self.store.turns.before(bearing.turn.session, bearing.turn.id, RECENT_TURNS)
        previous = [turn for turn in earlier if turn.role == "owner"][-1:]
        evidence = self.store.memories.evidence(bearing.memory.id)
        return any(
            item.turn == turn.id and 2 * len(item.quote) > len(turn.text) for item in evidence for turn in previous
        )

    def _picked(self, memory: Memory, said: Evidence) -> Memory | None:
        """Return the memory that an extractor made of these words, if it holds the change."""
        for other in self.store.memories.resting_on([said.turn or 0]):
            quotes = [item.quote for item in self.store.memories.evidence(other.id) if item.turn == said.turn]
            is_quoted = any(
                said.quote in quote or (2 * len(quote) > len(said.quote) and quote in said.quote) for quote in quotes
            )
            if is_quoted and other.is_live and other.id != memory.id:
                return other
        return None

    def _place(self, memory: Memory, session: Session, pair: Pair, is_slip: bool) -> Place:
        """Return where the words may be kept."""
        if memory.is_life:
            return Place(memory.project if memory.project == session.project else None, is_life=True)
        if memory.project:
            return Place(memory.project)
        picks = [] if is_slip else self._picks(pair.later)
        narrower = [pick.reach for pick in picks if pick.reach != "work"]
        return place_of(session.project, allowed_reach(narrower[0] if narrower else "work", pair.later))

    def _worth(self, words: str) -> float:
        return max((pick.keep for pick in self._picks(words)), default=0)

    def _picks(self, words: str) -> list[Pick]:
        return self._picker.score([Prompt(words, spans(words))])[0]

    @cached_property
    def _picker(self) -> Picker:
        return Picker()


def _trimmed(pair: Pair, whole: Judgement) -> str:
    """Return the later words without the sentences at either end that the change does not need."""
    kept, is_announced = spans(pair.later), announces_change(pair.later)
    for rest in (slice(1, None), slice(-1)):
        while len(kept) > 1:
            shorter = kept[rest]
            words = pair.later[shorter[0][0] : shorter[-1][1]]
            if is_announced and not announces_change(words):
                break
            found = judge([pair._replace(later=words)])[0]
            if found.outdated < min(whole.outdated - 0.02, SURE) or found.replaces < whole.replaces - 0.1:
                break
            kept = shorter
    return pair.later[kept[0][0] : kept[-1][1]]
