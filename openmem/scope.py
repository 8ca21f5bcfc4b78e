"""Projects, and who may see which of them.

A project's key is the absolute path of a repository or folder, a name that the user gave, or an OpenClaw agent's chats.
"""

import os
from typing import NamedTuple

from openmem.errors import OpenMemError
from openmem.models import Reach

CHATS = "@openclaw"  # The default agent's chats. Another agent's are "@openclaw/<agent>".
IMPORTED_CHATS = "@chats"  # What was imported from ChatGPT or Claude.ai. Claude Desktop works here too.
NO_PROJECT = "@home"  # Holds what was said, outside any project, about the work in hand.
ALL_PROJECTS = "*"
GLOBAL = "global"
SPACE_HOST = "space"  # A space's pages are stored as sessions of this host.


def chats_of(agent: str, is_default: bool) -> str:
    return CHATS if is_default else f"{CHATS}/{agent}"


def is_chat(project: str | None) -> bool:
    return project is not None and project.startswith((CHATS, IMPORTED_CHATS))


def is_private_agent(project: str | None) -> bool:
    return project is not None and project.startswith(f"{CHATS}/")


def project_name(project: str | None) -> str:
    if project is None:
        return GLOBAL
    return os.path.basename(project.removesuffix("/.")) if os.path.isabs(project) else project


class Place(NamedTuple):
    """Where a memory is kept, which decides who is given it."""

    project: str | None
    is_life: bool = False


def place_of(said_in: str | None, reach: Reach, is_requested: bool = False) -> Place:
    """Return where a memory belongs that was said in this project or chat. `is_requested` by "remember this"."""
    if is_private_agent(said_in):
        return Place(said_in)
    if reach == "work":
        return Place(None)
    if is_chat(said_in):
        return Place(None, is_life=True)  # What is told to an assistant stays with the assistants.
    if reach == "life":
        return Place((said_in or NO_PROJECT) if is_requested else None, is_life=True)
    return Place(said_in or NO_PROJECT)


class Scope(NamedTuple):
    """The memories and conversations that a query covers. Conversations are never global."""

    projects: tuple[str | None, ...] = ()  # None stands for sessions held outside any project.
    with_global: bool = True  # Memories of the reach "work".
    with_all_code: bool = False
    with_life: bool = False  # All of the reach "life". Otherwise only what was asked to be kept in `projects`,
    is_visit: bool = False  # and not even that for an agent that works elsewhere.
    without: tuple[str, ...] = ()  # The projects that the person has excluded.


class Filter(NamedTuple):
    scope: Scope | None = None  # None covers everything.
    category: str | None = None
    tags: tuple[str, ...] = ()
    host: str | None = None
    since: int | None = None
    until: int | None = None
    with_history: bool = False
    trusted_only: bool = False  # Leaves out the spaces that are not marked trusted.


class Agent(NamedTuple):
    """An agent that asks, and where it works. The person, who sees everything, is no agent."""

    project: str | None

    @property
    def is_assistant(self) -> bool:
        return self.project in (CHATS, IMPORTED_CHATS)

    @property
    def place(self) -> Place:
        """Where what it adds is kept, until the owner's own words earn it a wider reach."""
        return place_of(self.project, "project")

    def scope(self, asked: str | None = None) -> Scope:
        """Return what this agent sees when it asks for the project `asked`, for "*", or for nothing."""
        if is_private_agent(self.project):
            if asked not in (None, ALL_PROJECTS, self.project):
                raise OpenMemError("This agent sees only its own memories; leave `project` out.")
            return Scope((self.project,), with_global=False)
        if asked in (None, ALL_PROJECTS, self.project):
            own = (self.project, IMPORTED_CHATS) if self.is_assistant else (self.project,)
            return Scope(own, with_all_code=asked == ALL_PROJECTS, with_life=self.is_assistant)
        if is_chat(asked):
            raise OpenMemError("An assistant's chats stay with it; name a code project or leave it out.")
        return Scope((asked,), is_visit=True)
