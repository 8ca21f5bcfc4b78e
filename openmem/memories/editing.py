"""Adding and changing a memory on purpose, as the person or an agent does."""

import time
from typing import Any

from openmem.memories import validation
from openmem.memories.access import Access
from openmem.memories.permissions import MOST_FOR_AN_AGENT, check_may_change
from openmem.memories.reconciling import Standing, Statement
from openmem.memories.writer import Writer
from openmem.models import PINNED, Evidence, Memory, Outcome


class Editor:
    """Its methods take the fields that `validation.valid_fields` returns."""

    def __init__(self, writer: Writer, access: Access) -> None:
        self._writer, self._access, self._agent = writer, access, access.agent

    def evidence_for(self, content: str, source: str | None, session_id: str | None) -> Evidence:
        source = validation.valid_source(source, by_agent=self._agent is not None)
        session_id = validation.valid_label(session_id, "session id") if session_id else None
        return Evidence(content, int(time.time()), source, session_id=session_id)

    def add(
        self,
        fields: dict[str, Any],
        evidence: Evidence,
        project: str | None,
        reach: str | None,
        replaces: int | None,
        reconcile: bool,
    ) -> Outcome:
        outdated = self._access.memory(replaces) if replaces else None
        place, package = self._access.place_for_new(project, reach, outdated)
        statement = Statement(
            **fields,
            **place._asdict(),
            evidence=evidence,
            is_placed=bool(project or reach) and not self._agent,
            folder=package,
            heard_by=self._agent,
        )
        if self._agent and statement.importance >= PINNED:
            statement = statement._replace(importance=MOST_FOR_AN_AGENT)
        with self._writer.changing([statement if reconcile else statement.content]):
            if reconcile or outdated:
                return self._writer.remember(statement, replaces=filter(None, [outdated]))
            return self._writer.put(statement, Standing())

    def update(
        self, memory: Memory, fields: dict[str, Any], project: str | None, reach: str | None, revive: bool
    ) -> Memory:
        """Call this inside `Writer.changing`."""
        by_agent = self._agent is not None
        changes = fields | {"reviewed_at": None if by_agent else int(time.time())}
        if project is not None or reach:
            place = self._access.place(project, reach, memory)
            folder = memory.folder if place.project == memory.project else None
            changes |= place._asdict() | {"folder": folder, "is_placed": not by_agent}
        if self._agent:
            check_may_change(self._agent, memory, changes)
        if changes.get("content", memory.content) != memory.content and memory.by_agent != by_agent:
            changes["source"] = validation.valid_source(None, by_agent)
        return self._writer.edit(self._writer.revive(memory) if revive else memory, **changes)
