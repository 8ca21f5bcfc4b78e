"""What a space's repository holds, read as untrusted input."""

from openmem.errors import OpenMemError
from openmem.spaces.cards import MEMORIES, PAGES, TOMBSTONES, Card, parse
from openmem.spaces.git import Clone, Entry
from openmem.spaces.tombstones import Tombstone, read_tombstone

MAX_FILES = 100_000
MAX_PATH_CHARS = 200
MAX_CARD_BYTES = 64_000
MAX_PAGE_BYTES = 1_000_000
MAX_TOTAL_BYTES = 100_000_000


class Snapshot:
    def __init__(self, clone: Clone) -> None:
        self.clone = clone
        self.entries = {
            path: entry
            for path, entry in clone.entries(MEMORIES, PAGES, TOMBSTONES).items()
            if path.startswith(TOMBSTONES) or (path.lower().endswith(".md") and path != f"{MEMORIES}README.md")
        }
        self.cards: dict[str, Card] = {}
        self.pages: dict[str, str] = {}
        self.tombstones: dict[str, Tombstone | None] = {}
        self.problems: dict[str, str] = {}
        size = sum(entry.size for path, entry in self.entries.items() if not _refusal(path, entry))
        if len(self.entries) > MAX_FILES or size > MAX_TOTAL_BYTES:
            raise OpenMemError(f"it holds over {MAX_FILES:,} files or {MAX_TOTAL_BYTES // 10**6} MB; split it")

    def load(self, paths: list[str]) -> None:
        """Sort these files into `cards`, `pages`, `tombstones` and `problems`."""
        wanted = {path: self.entries[path] for path in paths if path in self.entries and path not in self.cards}
        self.problems |= {path: refusal for path, entry in wanted.items() if (refusal := _refusal(path, entry))}
        for path, data in self.clone.read({p: entry for p, entry in wanted.items() if p not in self.problems}).items():
            try:
                if path.startswith(TOMBSTONES):
                    self.tombstones[path] = read_tombstone(data)
                elif path.startswith(PAGES):
                    self.pages[path] = data.decode("utf-8-sig")
                else:
                    self.cards[path] = parse(data.decode("utf-8-sig"))
            except UnicodeDecodeError:
                self.problems[path] = "it is not UTF-8 text"
            except OpenMemError as error:
                self.problems[path] = str(error)


def _refusal(path: str, entry: Entry) -> str | None:
    limit = MAX_PAGE_BYTES if path.startswith(PAGES) else MAX_CARD_BYTES
    if not entry.is_plain:
        return "it is a link, not a file"
    if len(path) > MAX_PATH_CHARS or not path.isprintable() or "\ufffd" in path or "/../" in path:
        return f"its name must be plain text of at most {MAX_PATH_CHARS} characters"
    return f"it is larger than {limit // 1000:,} kB" if entry.size > limit else None
