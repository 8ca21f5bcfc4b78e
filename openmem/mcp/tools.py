"""The MCP tools. Each is a type for its arguments, whose docstring is its description."""

import json
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from openmem.api import OpenMem, valid_id
from openmem.errors import NotFound, OpenMemError
from openmem.host_names import HOST_NAMES
from openmem.models import Memory
from openmem.text.lines import day

Category = Annotated[
    str, Meta(description="preference (a rule), fact, insight (a decision or a cause), correction, event or general")
]
Importance = Annotated[
    float,
    Meta(
        description="0.7 if the user would be annoyed to have to say it again; 0.5 if a new agent would go wrong "
        "without it; 0.2, which is found only by search, if it may matter only to this task or the code will show it "
        "anyway. Only the user pins."
    ),
]
Project = Annotated[
    str, Meta(description='Leave out for this project and the user\'s ways of working; "*" adds others.')
]
Home = Annotated[
    str, Meta(description="Leave out: a memory is kept where you work, and widened if the user's words allow.")
]
Expiry = Annotated[str, Meta(description='When it stops being true, such as 2026-03-01 or "in 2 weeks"; or "never".')]
When = Annotated[str, Meta(description='A date or a phrase, such as 2026-03-01 or "last week".')]
NOTHING = "Nothing stored bears on that."
MAX_IDS = 20
MAX_CHARS = 100_000


class Tool(Struct, kw_only=True):
    name: ClassVar[str]
    effect: ClassVar[Literal["reads", "adds", "destroys"]] = "reads"

    def run(self, memory: OpenMem) -> str:
        raise NotImplementedError


class Filtered(Tool, kw_only=True):
    project: Project = ""
    category: Category = ""
    tags: Annotated[list[str], Meta(description="Only memories with all of these tags.")] = []
    host: Annotated[str, Meta(description=", ".join(HOST_NAMES))] = ""
    since: When = ""
    until: When = ""

    def filters(self) -> dict[str, Any]:
        names = ("project", "category", "host", "since", "until")
        return {name: getattr(self, name) for name in names} | {"tag": ",".join(self.tags)}


class Add(Tool, kw_only=True):
    """Store one thing that the user said and a new session would need. That is: a rule or preference (users seldom
    say "always": a correction, a complaint or an order that would hold next time too is one); a choice of design, tool,
    naming or scope that they made or accepted and later work must respect, with its reason; or a lasting fact about
    them or their systems. Write one sentence that stands alone, in their language and with their key words, names and
    absolute dates. Do not store the steps of the task in hand, small edits, bug reports, your own findings, pasted
    text, secrets, or what OpenMem told you."""

    name = "memory_add"
    effect = "adds"
    content: str
    category: Category = "general"
    importance: Importance = 0.5
    replaces: Annotated[int | str, Meta(description="The id of the memory that this makes untrue, if any.")] = ""
    expires: Expiry = ""
    project: Home = ""
    tags: list[str] = []
    source: str = ""
    session_id: str = ""
    check_duplicate: bool = True

    def run(self, memory: OpenMem) -> str:
        action, stored, replaced, doubted = memory.add(
            self.content,
            self.category,
            self.importance,
            project=self.project,
            tags=self.tags,
            source=self.source,
            session_id=self.session_id,
            reconcile=self.check_duplicate,
            expires=self.expires,
            replaces=valid_id(self.replaces) if self.replaces else None,
        )
        result = {"added": action != "duplicate", "id": stored.id, "category": stored.category}
        result |= {"importance": stored.importance, "project": stored.project, "reach": stored.reach}
        if action == "duplicate":
            result |= {"updated": True, "note": "Already known; counted as said again.", "existing": stored.content}
        if not stored.is_live:
            result |= {"note": f"Kept as history: #{stored.superseded_by} was said later and replaces it."}
        if doubted:
            result |= {"in_doubt": list(map(_record, doubted)), "note": "Those stay until the user settles them."}
        return _json(**result, **({"replaced": list(map(_record, replaced))} if replaced else {}))


class Search(Filtered, kw_only=True):
    """Find memories by words or meaning. Use it before asking the user something that they may have said before."""

    name = "memory_search"
    query: str
    limit: int = 10

    def run(self, memory: OpenMem) -> str:
        return _listing(memory.search(self.query, min(self.limit, 50), **self.filters()))


class Recall(Filtered, kw_only=True):
    """Answer a question about the past with the best memories, then excerpts of conversations, dated and with ids."""

    name = "memory_recall"
    query: str
    max_chars: int = 4000

    def run(self, memory: OpenMem) -> str:
        return memory.recall(self.query, min(self.max_chars, MAX_CHARS), **self.filters()) or NOTHING


class Recent(Tool, kw_only=True):
    """Say what was done lately and what is left, by session: what was asked, how it ended, files and open items."""

    name = "memory_recent"
    project: Project = ""
    since: When = ""
    until: When = ""
    limit: int = 5

    def run(self, memory: OpenMem) -> str:
        found = memory.recent(min(self.limit, 30), project=self.project, since=self.since, until=self.until)
        return memory.render_recent(found) or "No work is recorded there in that time."


class Get(Tool, kw_only=True):
    """Open ids: a memory's evidence and history ("#12"), the turns around an excerpt ("t345"), or a session."""

    name = "memory_get"
    ids: list[str | int]

    def run(self, memory: OpenMem) -> str:
        if not 0 < len(self.ids) <= MAX_IDS:
            raise OpenMemError(f"Give from 1 to {MAX_IDS} ids.")
        texts, missing = [], []
        for ref in self.ids:
            try:
                texts.append(memory.describe(str(ref)))
            except NotFound as error:
                missing.append(str(error))
        if not texts:
            raise NotFound(" ".join(missing))
        return "\n\n".join(texts + missing)


class List(Filtered, kw_only=True):
    """List memories by importance, recency or use."""

    name = "memory_list"
    limit: int = 10
    order: Literal["importance", "recent", "access"] = "importance"

    def run(self, memory: OpenMem) -> str:
        return _listing(memory.list(min(self.limit, 100), self.order, **self.filters()))


class Update(Tool, kw_only=True):
    """Fix a memory. Its earlier wording is kept as history. What the user wrote or pinned only they can change."""

    name = "memory_update"
    effect = "destroys"
    id: int | str
    content: str | None = None
    category: Category | None = None
    importance: Importance | None = None
    project: Home | None = None
    tags: list[str] | None = None
    expires: Expiry | None = None

    def run(self, memory: OpenMem) -> str:
        changed = memory.update(
            valid_id(self.id),
            self.content,
            self.category,
            self.importance,
            project=self.project or None,
            tags=self.tags,
            expires=self.expires,
        )
        return _json(updated=True, memory=_record(changed))


class Delete(Tool, kw_only=True):
    """Forget a memory and its source excerpts for good. Only when the user asks; to correct one, add the new fact."""

    name = "memory_delete"
    effect = "destroys"
    id: int | str

    def run(self, memory: OpenMem) -> str:
        still_in = memory.delete(valid_id(self.id)).still_in
        remains = {"still_in": still_in, "note": "Tell the user that these still hold the words."} if still_in else {}
        return _json(deleted=True, id=valid_id(self.id), **remains)


class Exclude(Tool, kw_only=True):
    """Stop remembering this project: from now on nothing is read, given or stored here. Only when the user asks."""

    name = "memory_exclude"
    effect = "destroys"

    def run(self, memory: OpenMem) -> str:
        folder = memory.exclude_own_folder()
        note = "What was stored stays. Tell the user that `openmem exclude .` here offers to forget it."
        return _json(excluded=folder, note=note)


class Stats(Tool, kw_only=True):
    """Count the memories."""

    name = "memory_stats"
    project: Project = ""

    def run(self, memory: OpenMem) -> str:
        return _json(**memory.stats(project=self.project)._asdict())


TOOLS: dict[str, type[Tool]] = {
    tool.name: tool for tool in (Add, Search, Recall, Recent, Get, List, Update, Delete, Exclude, Stats)
}


def _json(**result: Any) -> str:
    return json.dumps(result, ensure_ascii=False)


def _listing(memories: list[Memory]) -> str:
    return _json(count=len(memories), memories=list(map(_record, memories)))


def _record(memory: Memory) -> dict[str, Any]:
    names = ("id", "content", "category", "importance", "source", "project", "tags", "created_at", "updated_at")
    record = {name: getattr(memory, name) for name in (*names, "access_count")}
    extras = {"space": memory.space, "folder": memory.folder, "is_suggestion": memory.is_suggestion}
    if memory.expires_at:
        extras["expires"] = day(memory.expires_at - 1)
    if memory.doubt:
        extras["may_be_outdated_by"] = f"{memory.doubt} ({day(memory.doubted_at or 0)})"
    return record | {"reach": memory.reach} | {name: value for name, value in extras.items() if value}
