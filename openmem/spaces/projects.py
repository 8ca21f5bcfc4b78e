"""A project's name in a space. Its key here is a local path, which says nothing elsewhere and must not travel."""

import os
import re
from functools import cache, cached_property

from openmem.scope import GLOBAL, is_chat
from openmem.spaces.git import config
from openmem.spaces.logins import without_login
from openmem.storage.projects import Identity
from openmem.storage.store import Store
from openmem.transfer.fields import LIFE, hashed

_FOLDER = "folder-"  # Starts the id of a project without git: a hash of its path below the home folder.
_HOSTED = r"(?:(?!file:)[\w+]+://(?:\w+@)?([^/:]+)(?::\d+)?/|(?:[^/@]+@)?([^/:]+):(?!//))(.+)"


def portable_name(folder: str) -> str:
    """Return the folder's git remote, as in `github.com/acme/api`, or else its name."""
    is_repository = os.path.exists(os.path.join(folder, ".git"))
    remote = without_login(config("remote.origin.url", folder)).rstrip("/") if is_repository else ""
    hosted = re.fullmatch(_HOSTED, remote)
    if hosted and not re.match(r"/?(?:~|home/|Users/|root/)|/", hosted[3]):
        return f"{hosted[1] or hosted[2]}/{hosted[3]}".removesuffix(".git").lower()
    name = os.path.basename(remote.removesuffix(".git").rstrip("/") or folder)
    return f"project {name}" if name.lower() == GLOBAL or is_chat(name) or name.startswith(("~", LIFE)) else name


class Projects:
    """A project travels as its name, and as an id that tells it from others of that name."""

    def __init__(self, store: Store) -> None:
        self.known = store.projects
        self.outward = cache(self._outward)
        self.inward = cache(self._inward)

    def _outward(self, key: str | None) -> tuple[str | None, str | None]:
        if key is None:
            return None, None
        remote, commit, from_home = self.known.identity(key)
        is_folder = os.path.isabs(key)
        name = portable_name(key) if is_folder else re.sub(r" \(\d+\)$", "", key) if commit or from_home else key
        return name, commit if commit or remote or not (is_folder or from_home) else self._folder_id(key)

    def _folder_id(self, key: str) -> str:
        place = self.known.identity(key).from_home or key
        return place if place.startswith(_FOLDER) else f"{_FOLDER}{hashed(place)}"

    def _inward(self, name: str | None, project_id: str | None) -> str | None:
        """Return the project here that is meant. Until this machine has its folder, the name stands in."""
        if name is None:
            return None
        meant = [key for key, known in self._folders.items() if (name, project_id) in known]
        if len(meant) == 1 or not project_id:
            return meant[0] if len(meant) == 1 else name
        if project_id.startswith(_FOLDER):
            return self.known.with_identity(Identity(from_home=project_id), name)
        return self.known.with_identity(Identity(name if "/" in name else None, project_id), name)

    @cached_property
    def _folders(self) -> dict[str, set[tuple[str | None, str | None]]]:
        """Return the ways in which a file may name each folder, which may have had no git when that was written."""
        keys = {*self.known.stored_keys(), self.known.at(".")}
        found = {key: self.outward(key) for key in keys if key and os.path.isabs(key) and os.path.isdir(key)}
        return {key: {(name, own), (name, None), (name, self._folder_id(key))} for key, (name, own) in found.items()}
