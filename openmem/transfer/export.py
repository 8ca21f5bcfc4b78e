"""Every memory, as JSON lines that lose nothing or as Markdown to read."""

import html
import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from openmem.models import CATEGORIES, Evidence, Memory
from openmem.scope import Filter
from openmem.storage.store import Store
from openmem.text.lines import day, one_line
from openmem.transfer.fields import portable_fields

TITLE = "OpenMem"
PROJECT_TITLE = "OpenMem: "
ESCAPED = "<!-- Marks that Markdown or HTML would act on are escaped. -->"  # Earlier versions escaped none.
_EVIDENCE = [name for name in Evidence._fields if name != "turn"]  # A turn's number holds only in this database.
# JSON may leave these bare, but many readers of lines break at them.
_LINE_BREAKS = {ord(char): json.dumps(char)[1:-1] for char in "\x85\u2028\u2029"}


def export_json(store: Store, where: Filter) -> Iterator[str]:
    identity_of = cache(store.projects.identity)
    for memory in store.memories.find(where._replace(with_history=True), order="id"):
        identity = identity_of(memory.project) if memory.project else ()
        row = portable_fields(memory) | {
            "project_identity": identity._asdict() if identity and any(identity) else None,
            "evidence": [
                {name: getattr(item, name) for name in _EVIDENCE} for item in store.memories.evidence(memory.id)
            ],
            "revisions": [item._asdict() for item in store.memories.revisions(memory.id)],
        }
        line = json.dumps(row, ensure_ascii=False)
        yield line if line.isascii() else line.translate(_LINE_BREAKS)


def export_markdown(store: Store, where: Filter) -> Iterator[str]:
    yield f"# {TITLE}"
    yield f"\n{ESCAPED}"
    memories = sorted(store.memories.find(where), key=lambda m: (m.project or "", CATEGORIES.index(m.category)))
    for project, in_project in groupby(memories, lambda memory: memory.project):
        if project:
            yield f"\n# {PROJECT_TITLE}{escaped(project)}"
        for category, in_category in groupby(in_project, lambda memory: memory.category):
            yield f"\n## {category}\n"
            yield from (f"- #{m.id} [{', '.join(filter(None, _marks(m)))}] {escaped(m.content)}" for m in in_category)


def _marks(memory: Memory) -> list[str | None]:
    """Return what an import must know to give the memory to the same agents."""
    return [
        day(memory.said_at),
        "added by an agent" if memory.by_agent else None,
        memory.space and f"from space {escaped(memory.space)}",
        "life" if memory.is_life else None,
        "a suggestion" if memory.is_suggestion else None,
        f"until {day(memory.expires_at - 1)}" if memory.expires_at else None,
        memory.folder and f"in {escaped(memory.folder)}/",
    ]


def escaped(text: str) -> str:
    """Return text on one line, which any Markdown viewer shows as it is and `unescaped` gives back."""
    text = re.sub(r"[\\`*\[\]~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", html.escape(text, quote=False))
    return one_line(re.sub(r"[^\S ]|(?<= ) ", lambda found: f"&#{ord(found[0])};", text))


def unescaped(text: str) -> str:
    return html.unescape(re.sub(r"\\([\\`*\[\]~_])", r"\1", text))
