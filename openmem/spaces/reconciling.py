"""Reconciling, in a mirror, what two machines learnt apart.

An arrival is compared only with memories that are not published yet. So the machine that pushes second decides, and
the two can never each retire the other's.
"""

from openmem.memories.reconciling import Standing, Statement, reconcile
from openmem.models import Evidence, Memory
from openmem.spaces.exchange import Exchange


class Rivals:
    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange
        self.writer = exchange.writer
        waiting = exchange.files.waiting() if exchange.space.is_mirror else []
        self.unpublished = {link.memory: link.path for link in waiting if link.blob is None}

    def standing(self, arrival: Memory) -> Standing:
        if not self.unpublished:
            return Standing()
        said = Evidence(arrival.content, arrival.said_at, arrival.source)
        statement = Statement(arrival.content, arrival.category, arrival.importance, arrival.project, said)
        statement = statement._replace(is_life=arrival.is_life, folder=arrival.folder)
        repeats, replaces, replaced_by, *_ = reconcile(self.writer.finder, statement)

        def rival(memory: Memory | None) -> Memory | None:
            link = self.exchange.files.of(memory.id) if memory and memory.id in self.unpublished else None
            is_rival = memory and link and not link.blob and memory.is_live and memory.project == arrival.project
            return memory if is_rival else None

        return Standing(rival(repeats), tuple(filter(rival, replaces)), rival(replaced_by))

    def join(self, twin: Memory, arrival: Memory) -> Memory:
        """Make one memory of two with the same text. It keeps its id and evidence here, and takes the file's uid."""
        self.exchange.files.remove(self.unpublished.pop(twin.id))
        self.exchange.spaces.rename(twin.uid, arrival.uid)
        return self.writer.revise(
            twin,
            uid=arrival.uid,
            importance=max(twin.importance, arrival.importance),
            tags=tuple(dict.fromkeys(arrival.tags + twin.tags)),
            created_at=min(twin.created_at, arrival.created_at),
            said_at=max(twin.said_at, arrival.said_at),
            is_life=twin.is_life or arrival.is_life,
        )

    def settle(self, arrival: Memory, standing: Standing) -> bool:
        """Retire whichever side is outdated, and return whether that is the arrival."""
        for memory in standing.replaces:
            self.writer.supersede(memory, arrival)
        if winner := standing.replaced_by or standing.repeats:
            self.writer.supersede(arrival, winner)
        return winner is not None
