"""Telling a saved prompt from typed words, in hosts that record a slash command only as the text that it became."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from openmem.hosts.listing import files_under

MAX_TEMPLATE_BYTES = 200_000
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
# Arguments, and a command whose output takes its place.
_PLACEHOLDER = re.compile(r"(\$(?:[1-9@]|[A-Z][A-Z0-9_]*|\{[^}\n]*\})|!`[^`]*`)")
_LEAST_CHARS = 20  # Less fixed text than this proves nothing.
_LEAST_LINES = 3


class Template:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        body = _FRONT_MATTER.sub("", text.replace("\r\n", "\n")).strip()
        parts = _PLACEHOLDER.split(body)
        self.fixed, self.placeholders = [part.strip() for part in parts[::2]], parts[1::2]
        self.lines = {line.strip() for line in body.split("\n") if len(line) >= _LEAST_CHARS}

    def arguments_in(self, prompt: str) -> list[str] | None:
        """Return what was typed into the template, or None if `prompt` was not made from it."""
        if prompt.startswith(self.fixed[0]) and sum(map(len, self.fixed)) >= _LEAST_CHARS:
            with suppress(ValueError):
                return list(self._gaps(prompt))
        if len(self.lines) < _LEAST_LINES:
            return None
        # The template has been edited since, so its arguments cannot be told from its former lines.
        shared = len(self.lines.intersection(map(str.strip, prompt.split("\n"))))
        return [] if shared >= max(_LEAST_LINES, len(self.lines) / 2) else None

    def _gaps(self, prompt: str) -> Iterator[str]:
        at = len(self.fixed[0])
        for number, (placeholder, fixed) in enumerate(zip(self.placeholders, self.fixed[1:], strict=True), 1):
            is_last = number == len(self.placeholders)
            end = len(prompt) if is_last and not fixed else prompt.index(fixed, at)
            gap, at = prompt[at:end].strip(), end + len(fixed)
            # What stands in the placeholder itself is a default, or a variable that the host left alone.
            if placeholder.startswith("$") and gap not in placeholder:
                yield gap
        yield prompt[at:].strip()


def templates_in(folders: Iterable[Path]) -> list[Template]:
    found = []
    for folder in folders:
        for path in map(Path, files_under(folder, 2, lambda name: name.endswith(".md"))):
            with suppress(OSError):
                if path.is_file() and (status := path.stat()).st_size <= MAX_TEMPLATE_BYTES:
                    found.append(_load(path, status.st_mtime_ns))
    return found


@lru_cache(maxsize=1024)
def _load(path: Path, changed_at: int) -> Template:
    return Template(path.stem, path.read_text(encoding="utf-8-sig", errors="replace"))


def as_typed(prompt: str, templates: Iterable[Template]) -> str:
    """Return "/name arguments" for a prompt that a template made, nothing if it had no arguments, else `prompt`."""
    for template in templates:
        if (arguments := template.arguments_in(prompt)) is not None:
            typed = " ".join(dict.fromkeys(filter(None, arguments)))
            return typed and f"/{template.name} {typed}"
    return prompt
