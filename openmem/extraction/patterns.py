"""Help for the long lists of phrases that the vetoes look for."""

import re
from functools import cached_property


class Phrases:
    """A pattern that is wrapped over several lines, ignores case and is compiled on first use, for the hook's sake.

    Unlike in verbose mode, its spaces count. Its apostrophes also match curly ones.
    """

    def __init__(self, source: str, flags: int = re.IGNORECASE) -> None:
        self._source, self._flags = source, flags

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(re.sub(r"\n *", "", self._source), self._flags)

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self.pattern.search(text.replace("’", "'"), start)

    def match(self, text: str) -> re.Match[str] | None:
        return self.pattern.match(text.replace("’", "'"))
