"""The URLs of spaces that hold a password or token. They stay out of the database, and so out of its backups."""

import json
import re

from openmem.errors import OpenMemError
from openmem.files import write_atomically
from openmem.settings import Settings


def without_login(text: str) -> str:
    """Return text in which no URL has a password, token or query."""
    return re.sub(r"(://[^\s?]*)\?[^\s']*", r"\1", re.sub(r"(?<=://)\S*@", "", text))


def public(url: str) -> str:
    """Return the URL as it may be stored. The user of an ssh URL is no secret."""
    return url if re.fullmatch(r"ssh://[\w.-]+@[^@?]*", url) else without_login(url)


class Logins:
    def __init__(self, settings: Settings) -> None:
        self.path = settings.config.parent / "space-logins.json"
        try:
            self.urls: dict[str, str] = dict(json.loads(self.path.read_bytes()) if self.path.exists() else {})
        except (ValueError, TypeError):
            raise OpenMemError(f"{self.path} is damaged; delete it, and add the spaces that need it again.") from None

    def complete(self, url: str) -> str:
        return self.urls.get(url, url)

    def keep(self, url: str) -> str:
        """Keep this URL's login in the place of any earlier one, and return the URL without it."""
        bare = public(url)
        urls = {key: full for key, full in (self.urls | {bare: url}).items() if key != full}
        if urls != self.urls:
            write_atomically(self.path, json.dumps(urls, indent=2).encode())
            self.urls = urls
        return bare
