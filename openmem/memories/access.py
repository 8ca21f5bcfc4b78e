"""What the person, or one agent, means by a project or an id, and may see and write there."""

import time
from typing import NamedTuple

from openmem.checkout import checkout_of
from openmem.errors import NotFound, OpenMemError
from openmem.memories.permissions import may_touch
from openmem.memories.validation import valid_project, valid_reach
from openmem.models import Memory, Turn
from openmem.scope import ALL_PROJECTS, GLOBAL, Agent, Filter, Place, Scope, is_chat, is_private_agent, place_of
from openmem.settings import Settings
from openmem.storage.store import Store


class Access(NamedTuple):
    store: Store
    settings: Settings
    agent: Agent | None  # None is the person.
    folder: str | None  # Where a coding agent works.

    def resolve(self, project: str, to_write: bool = False) -> str | None:
        if self.agent and is_private_agent(self.agent.project) and project.lower() != GLOBAL:
            self.agent.scope(project)  # Refuses first, since looking a name up can list other projects' paths.
        return self.store.projects.resolve(valid_project(project), to_write)

    def scope(self, project: str | None) -> Scope | None:
        is_named = project not in (None, ALL_PROJECTS)
        key = self.resolve(project) if project and is_named else project
        if self.agent is None:
            return (Scope((key,), with_global=False) if key else Scope(with_life=True)) if is_named else None
        seen = self.agent.scope(key)
        if is_named and key is None and seen.with_global:
            return Scope(with_life=seen.with_life)
        return seen._replace(without=self.store.projects.excluded(self.settings)) if key else seen

    def place(self, project: str | None, reach: str | None, memory: Memory | None = None) -> Place:
        """Return the place that someone means by a project, a reach or both."""
        key = self.resolve(project, to_write=True) if project else None
        match reach and valid_reach(reach):
            case "project" if not project:
                here = self.agent.project if self.agent else memory and self.store.projects.origin(memory)
                return place_of(here or self.resolve(".", to_write=True), "project")
            case "work" if key:
                raise OpenMemError("The reach work is for every project; leave the project out.")
            case "life":
                return Place(None if is_chat(key) else key, is_life=True)
        return Place(key)

    def place_for_new(
        self, project: str | None, reach: str | None, replaces: Memory | None
    ) -> tuple[Place, str | None]:
        """Return where a new memory goes, and the package that it is about. A successor takes the old one's place."""
        placed = self._agents_place(self.agent, project) if self.agent else (self.place(project, reach), None)
        if replaces and not (project or reach) and (not self.agent or may_touch(self.agent, replaces)):
            return Place(replaces.project, replaces.is_life), replaces.folder
        return placed

    def _agents_place(self, agent: Agent, project: str | None) -> tuple[Place, str | None]:
        if self.store.pauses.current_end(int(time.time())):
            raise OpenMemError("The user has paused OpenMem, so nothing is stored for now.")
        if project and self.resolve(project) not in (None, agent.project):
            raise OpenMemError("An agent stores memories only where it works; leave `project` out.")
        if self.folder and (checkout := checkout_of(self.folder)):
            return Agent(self.store.projects.register(self.folder)).place, checkout.package
        return agent.place, None

    def turn(self, turn_id: int) -> Turn:
        if turn := self.store.turns.get(turn_id, Filter(self.scope(None))):
            return turn
        raise NotFound(f"There is no turn t{turn_id}; `openmem recall` shows the ids of turns.")

    def memory(self, memory_id: int) -> Memory:
        memory = self.store.memories.get(memory_id, Filter(self.scope(ALL_PROJECTS), with_history=True))
        if not memory:
            raise NotFound(f"There is no memory #{memory_id}; search or list to find its id.")
        return memory
