"""Matching folders against the `exclude` setting. Where a match is in doubt, the folder is excluded."""

import os
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from openmem.checkout import checkout_of


def is_excluded(folder: str, patterns: Iterable[Path]) -> bool:
    checkout = checkout_of(folder)
    paths = {os.path.abspath(folder), os.path.realpath(folder), *([checkout.root] if checkout else [])}
    forms = {_folded(form) for pattern in patterns for form in (str(pattern), os.path.realpath(pattern))}
    return any(_is_within(_folded(path), form) for path in paths for form in forms)


def matches_nothing(pattern: Path, known_folders: Iterable[str]) -> bool:
    """Whether a pattern covers no folder on the disk, and none that was ever worked in."""
    from glob import iglob

    # Looking for a name at any depth would walk the whole disk.
    is_on_disk = pattern.is_dir() or ("**" not in pattern.parts and any(iglob(str(pattern), include_hidden=True)))
    return not is_on_disk and not any(is_excluded(folder, [pattern]) for folder in known_folders)


def _is_within(path: str, pattern: str) -> bool:
    globs = (f"{pattern}*", f"{pattern}*".replace("/**/", "/"))
    return path.startswith(pattern) or any(fnmatchcase(path, glob) for glob in globs)


def _folded(path: str) -> str:
    """A Mac's disk ignores letter case, and how an accent is encoded."""
    return unicodedata.normalize("NFC", path).casefold().rstrip("/") + "/"
