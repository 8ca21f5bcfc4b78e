"""A stand-in for the picker where ONNX Runtime is missing: a few English cues."""

from collections.abc import Sequence

from openmem.extraction.patterns import Phrases
from openmem.inference.picker import UNREAD, Pick, Prompt

_START = r"(?:^|[,;:] )(?:(?:btw|also|and|no|please|fyi|actually),? )*"
_CUES = (
    (
        Phrases(r"\b(?:my name is|call me|(?:always|from now on),? (?:answer|reply|respond|give me))\b"),
        Pick(1, "rule", "work"),
    ),
    (
        Phrases(rf"{_START}(?:(?:we |i )?(?:always|never)(?! mind)|from now on|i prefer|i (?:love|hate) (?!it|th))\b"),
        Pick(1, "rule", "project"),
    ),
    (Phrases(rf"{_START}we (?:decided|chose|switched|moved)\b"), Pick(1, "decision", "project")),
    (
        Phrases(
            rf"""{_START}(?:i(?:'?m| am) allergic|i (?:now )?(?:live|work) (?:in|at|as|for)|we (?:use|deploy)
                |(?:my|our) (?:\w+ ){{1,2}}(?:is|runs|listens|uses|lives))\b"""
        ),
        Pick(1, "fact", "project"),
    ),
)


class Cues:
    def score(self, turns: Sequence[Prompt]) -> list[list[Pick]]:
        return [[_pick(turn.text[start:end]) for start, end in turn.spans] for turn in turns]


def _pick(sentence: str) -> Pick:
    return next((pick for cue, pick in _CUES if cue.search(sentence)), UNREAD)
