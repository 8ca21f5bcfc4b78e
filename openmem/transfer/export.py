"""Every memory, as JSON lines that lose nothing or as Markdown to read."""

import json
from collections.abc import Iterator
from itertools import groupby

from openmem.models import CATEGORIES, Evidence
from openmem.scope import Filter
from openmem.storage.store import Store
from openmem.text.lines import memory_line, one_line

TITLE = "OpenMem"
PROJECT_TITLE = "OpenMem: "
_EVIDENCE = [name for name in Evidence._fields if name != "turn"]  # A turn's number holds only in this database.
# JSON may leave these bare, but many readers of lines break at them.
_LINE_BREAKS = {ord(char): json.dumps(char)[1:-1] for char in "\x85\u2028\u2029"}


def export_json(store: Store, where: Filter) -> Iterator[str]:
    for memory in store.memories.find(where._replace(with_history=True), order="id"):
        evidence = [{name: getattr(item, name) for name in _EVIDENCE} for item in store.memories.evidence(memory.id)]
        revisions = [item._asdict() for item in store.memories.revisions(memory.id)]
        line = json.dumps(memory._asdict() | {"evidence": evidence, "revisions": revisions}, ensure_ascii=False)
        yield line if line.isascii() else line.translate(_LINE_BREAKS)


def export_markdown(store: Store, where: Filter) -> Iterator[str]:
    yield f"# {TITLE}"
    memories = sorted(store.memories.find(where), key=lambda m: (m.project or "", CATEGORIES.index(m.category)))
    for project, in_project in groupby(memories, lambda memory: memory.project):
        if project:
            yield f"\n# {PROJECT_TITLE}{one_line(project)}"
        for category, in_category in groupby(in_project, lambda memory: memory.category):
            yield f"\n## {category}\n"
            yield from (f"- {memory_line(memory)}" for memory in in_category)
