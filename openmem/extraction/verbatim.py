"""Memories in the owner's own words: what the picker picks, and what was asked for."""

from collections.abc import Iterator, Sequence
from functools import cache

from openmem.extraction.answers import chosen_option, question_answered
from openmem.extraction.base import Dialogue, Draft
from openmem.extraction.heuristic import Cues
from openmem.extraction.patterns import Phrases
from openmem.extraction.reach import allowed_reach
from openmem.extraction.requests import requested_in
from openmem.extraction.speech import Speech, speeches
from openmem.extraction.vetoes import is_barred, is_unfit
from openmem.inference.encoder import is_available
from openmem.inference.picker import LIKELY, SURE, Pick, Picker, Prompt
from openmem.models import Reach
from openmem.text.lines import one_line

LONGEST_JOINED = 320

_CORRECTING = Phrases(
    r"""^(?:no|nope|wrong|nein|non|нет)[,.!]|\bi (?:already |just )?(?:told you|said)\b|\bhow many times\b|\bi meant\b
        |\bfor the last time\b|不对|不對|我说过|我說過|说了多少"""
)
# A sentence that opens so says little without the one before it.
_LEANS_BACK = Phrases(
    r"""(?:(?:and|but|so),? )?(?:it|its|it's|they|them|that|that's|those|he|she|his|her|because|otherwise|instead
        |this (?:is|means|way|should|will)|(?:don'?t|never|stop) do(?:ing)? (?:that|this|it))\b
        |因为|因為|所以|否则|它|這樣|这样"""
)


class Verbatim:
    """The `builtin` extractor, or with cues in place of the picker the `heuristic` one."""

    def __init__(self, name: str, scorer: Picker | Cues) -> None:
        self.name = name
        self.scorer = scorer

    def extract(self, dialogue: Dialogue, least: float = LIKELY) -> list[Draft]:
        """Return the drafts in the order said, with no cap. Raises ModelFailed."""
        turns = set(dialogue.turns)
        heard = [speech for speech in speeches([*dialogue.earlier, *dialogue.turns]) if speech.turn in turns]
        drafts, to_score = [], []
        for speech in heard:
            if choice := self._choice(speech):
                drafts.append(choice)
                speech = speech._replace(spans=speech.spans[1:])
            if any(_may_be_kept(speech.turn.text[start:end]) for start, end in speech.spans):
                to_score.append(speech)
        picks = self.scorer.score([Prompt(each.turn.text, each.spans, each.before) for each in to_score])
        drafts += [draft for pair in zip(to_score, picks, strict=True) for draft in _drafts(*pair, least)]
        return sorted((draft for draft in drafts if not is_barred(draft.content)), key=lambda draft: draft.turn.id)

    def _choice(self, speech: Speech) -> Draft | None:
        """A choice from a list is always kept, and injected if the option reads like a decision that lasts."""
        answer = speech.turn.text[slice(*speech.spans[0])] if speech.spans else ""
        if not (option := chosen_option(answer, speech.before)):
            return None
        decided = f"We decided on this: {option}"
        [[pick]] = self.scorer.score([Prompt(decided, [(0, len(decided))])])
        content = f"{answer} (chosen: {option})"
        return Draft(content, "decision", "project", speech.turn, answer, pick.keep >= SURE, score=pick.keep)


@cache
def verbatim(extractor: str = "builtin") -> Verbatim:
    """Return the writer of the owner's own words that goes with the setting `extractor`."""
    if extractor != "heuristic" and is_available():
        return Verbatim("builtin", Picker())
    return Verbatim("heuristic", Cues())


def reaches_of(texts: Sequence[str]) -> list[Reach]:
    """Return how far each of these notes, which come with no conversation, should reach. Raises ModelFailed."""
    picks = verbatim().scorer.score([Prompt(text, [(0, len(text))]) for text in texts])
    return [allowed_reach(pick.reach, text) for text, [pick] in zip(texts, picks, strict=True)]


def _may_be_kept(sentence: str) -> bool:
    return not is_unfit(sentence) or requested_in(sentence) is not None


def _drafts(speech: Speech, picks: list[Pick], least: float) -> Iterator[Draft]:
    text = speech.turn.text
    said = [text[start:end] for start, end in speech.spans]
    requested = _requested(speech, said)
    is_correcting = any(map(_CORRECTING.search, said))
    last: Draft | None = None
    for at, (pick, (start, end)) in enumerate(zip(picks, speech.spans, strict=True)):
        if at not in requested and (pick.keep < least or is_unfit(said[at])):
            continue
        content, score = requested.get(at, said[at]), pick.keep
        is_requested, is_sure = at in requested, at in requested or pick.keep >= SURE
        if at and _LEANS_BACK.match(content) and _can_join(text, speech.spans[at - 1], end):
            start = speech.spans[at - 1][0]
            content = text[start:end]
            if last and last.quote == said[at - 1]:
                score, is_sure, is_requested = (
                    max(score, last.score),
                    is_sure or last.is_sure,
                    is_requested or last.is_requested,
                )
                last = None
        elif not at and (question := question_answered(content, speech.before)):
            content = f"{content} (asked: {question})"
        if last:
            yield last
        kind = "correction" if is_correcting and is_sure else pick.kind
        reach = allowed_reach(pick.reach, content, text)
        last = Draft(one_line(content), kind, reach, speech.turn, text[start:end], is_sure, is_requested, score)
    if last:
        yield last


def _can_join(text: str, previous: tuple[int, int], end: int) -> bool:
    return end - previous[0] <= LONGEST_JOINED and "\n" not in text[previous[0] : end]


def _requested(speech: Speech, said: list[str]) -> dict[int, str]:
    """Return the words that the owner asks to have remembered, by the number of their sentence."""
    found = {}
    for at, words in enumerate(map(requested_in, said)):
        if words:
            found[at] = words
        elif words is not None:
            points_ahead = at == 0 or said[at].endswith((":", "："))
            for near in range(at + 1, len(said)) if points_ahead else [at - 1]:
                if near > at + 1 and not _is_listed(speech, near):
                    break
                found.setdefault(near, said[near])
    return found


def _is_listed(speech: Speech, at: int) -> bool:
    """Tell whether a sentence stands on the line after the one before it, as in a list."""
    return speech.turn.text.count("\n", speech.spans[at - 1][1], speech.spans[at][0]) == 1
