"""A project's name in a space. Its key here is a local path, which says nothing elsewhere and must not travel."""

import os
import re
from functools import cached_property

from openmem.scope import GLOBAL, is_chat, project_of
from openmem.spaces.git import config, without_login
from openmem.storage.store import Store

_HOSTED = r"(?:(?!file:)[\w+]+://(?:\w+@)?([^/:]+)(?::\d+)?/|(?:[^/@]+@)?([^/:]+):(?!//))(.+)"


def portable_name(folder: str) -> str:
    """Return the folder's git remote, as in `github.com/acme/api`, or else its name."""
    is_repository = os.path.exists(os.path.join(folder, ".git"))
    remote = without_login(config("remote.origin.url", folder)).rstrip("/") if is_repository else ""
    hosted = re.fullmatch(_HOSTED, remote)
    if hosted and not re.match(r"/?(?:~|home/|Users/|root/)|/", hosted[3]):
        return f"{hosted[1] or hosted[2]}/{hosted[3]}".removesuffix(".git").lower()
    name = os.path.basename(remote.removesuffix(".git").rstrip("/") or folder)
    return f"project {name}" if name.lower() == GLOBAL or is_chat(name) or name.startswith("~") else name


class Projects:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.names: dict[str, str] = {}

    def outward(self, key: str | None) -> str | None:
        if key is None or not os.path.isabs(key):
            return key
        if key not in self.names:
            self.names[key] = portable_name(key)
        return self.names[key]

    def inward(self, name: str | None) -> str | None:
        """Return the one folder here that goes by this name. Until there is one, the name is the key."""
        folders = self._folders.get(name, []) if name else []
        return folders[0] if len(folders) == 1 else name

    @cached_property
    def _folders(self) -> dict[str | None, list[str]]:
        folders: dict[str | None, list[str]] = {}
        for key in {*self.store.projects(), project_of(".")}:
            if key and os.path.isabs(key) and os.path.isdir(key):
                folders.setdefault(self.outward(key), []).append(key)
        return folders
