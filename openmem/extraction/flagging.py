"""Whether a prompt is worth the look of the agent in the conversation."""

from openmem.errors import ModelFailed
from openmem.extraction.requests import is_request
from openmem.extraction.speech import own_spans
from openmem.extraction.verbatim import verbatim
from openmem.inference.picker import FLAGGED, Prompt


def is_flagged(prompt: str, extractor: str = "builtin") -> bool:
    spans = own_spans(prompt)
    if any(is_request(prompt[start:end]) for start, end in spans):
        return True
    if len(prompt) < 5 or not spans:
        return False
    try:
        [picks] = verbatim(extractor).scorer.score([Prompt(prompt, spans)])
    except ModelFailed:
        return False  # The job reports it.
    return any(pick.keep >= FLAGGED for pick in picks)
