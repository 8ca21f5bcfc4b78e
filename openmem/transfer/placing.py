"""Where an imported memory belongs on this machine, and how far it reaches if it does not say."""

import os
import re
from collections.abc import Iterable
from functools import cache
from typing import TypeVar

from openmem.memories import validation
from openmem.memories.reconciling import Statement
from openmem.models import Memory, Reach
from openmem.scope import Place, place_of
from openmem.storage.projects import Identity, Projects

Placed = TypeVar("Placed", Memory, Statement)


def reaches(texts: Iterable[str]) -> dict[str, Reach]:
    """Return how far each text may reach. This runs a model, so call it before taking the database's lock."""
    if not (unique := list(dict.fromkeys(texts))):
        return {}
    from openmem.extraction.verbatim import reaches_of

    return dict(zip(unique, reaches_of(unique), strict=True))


class Placer:
    def __init__(self, projects: Projects, project: str | None, unsorted: Iterable[str]) -> None:
        self.projects = projects
        self.home = projects.resolve(validation.valid_project(project), to_write=True) if project else None
        self.reaches = reaches(unsorted)
        self.find = cache(self._find)

    def placed(self, item: Placed, said_in: str | None, identity: Identity | None = None) -> Placed:
        """Return the memory in its place. One that has only where it was `said_in` reaches as far as its words may."""
        if said_in:
            place = place_of(said_in, self.reaches[item.content])
        else:
            place = Place(item.project and self.find(item.project, identity), item.is_life)
        return item._replace(project=place.project or self.home, is_life=place.is_life)

    def _find(self, project: str, identity: Identity | None) -> str:
        if identity:
            return self.projects.with_identity(identity, project)
        # A path alone still tells where the project lay in its home.
        below = re.fullmatch(r"(?:/home/[^/]+|/Users/[^/]+|/root)/(.+)", project)
        is_known = os.path.isdir(project) or project in self.projects.stored_keys()
        return self.projects.with_identity(Identity(from_home=below[1]), project) if below and not is_known else project
