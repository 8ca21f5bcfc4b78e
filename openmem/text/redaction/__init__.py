"""Find secrets in text and replace each one whole.

Every turn passes through here, so one cheap scan looks for cue words and another for long unbroken runs. A pattern
is compiled and tried only at such a place, and what it can read and then abandon is bounded, so time is linear.
"""

from collections.abc import Iterator

from openmem.text.redaction.cues import cues_in
from openmem.text.redaction.names import NAMES, by_name
from openmem.text.redaction.shapes import by_shape
from openmem.text.redaction.surroundings import AT_CUE, NEAR_CUE
from openmem.text.redaction.values import REDACTED as REDACTED
from openmem.text.redaction.values import Span, compiled

_PASSES = 4


def redact(text: str) -> str:
    """Return the text with each secret replaced by `[redacted]`. Redacting the result changes nothing."""
    for _ in range(_PASSES):  # Taking one secret out can put another beside a name.
        pieces, done = [], 0
        for start, end in sorted([*by_shape(text), *_by_cue(text)]):
            if start >= done:
                pieces += [text[done:start], REDACTED]
            done = max(done, end)
        if not pieces or (cleaned := "".join(pieces) + text[done:]) == text:
            return text
        text = cleaned
    return REDACTED


def _by_cue(text: str) -> Iterator[Span]:
    read_to: dict[str, int] = {}  # What a pattern has matched is not read again for each cue inside it.
    for cue, start in sorted(cues_in(text), key=lambda found: found[1]):
        if cue in NAMES and start >= read_to.get("name", 0):
            for span in by_name(text, start, cue):
                read_to["name"] = span[1]
                yield span
        for pattern, is_secret in AT_CUE.get(cue, ()):
            if start >= read_to.get(pattern, 0) and (match := compiled(pattern).match(text, start)):
                read_to[pattern] = match.end()
                if is_secret(match["secret"]):
                    yield match.span("secret")
        for pattern, is_secret in NEAR_CUE.get(cue, ()):
            if pattern not in read_to:
                read_to[pattern] = len(text)
                matches = compiled(pattern).finditer(text)
                yield from (match.span("secret") for match in matches if is_secret(match["secret"]))
