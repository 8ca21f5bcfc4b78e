"""Memories in the owner's own words: what the picker picks, and what was asked for."""

from collections.abc import Sequence
from functools import cache

from openmem.extraction.answers import chosen_option, question_answered
from openmem.extraction.base import Dialogue, Draft
from openmem.extraction.errands import without_errand
from openmem.extraction.heuristic import Cues
from openmem.extraction.patterns import Phrases
from openmem.extraction.reach import allowed_reach, proposed_reach
from openmem.extraction.requests import requested_in
from openmem.extraction.speech import Speech, speeches
from openmem.extraction.vetoes import is_barred, is_unfit
from openmem.inference.encoder import is_available
from openmem.inference.picker import LIKELY, SURE, Pick, Picker, Prompt
from openmem.models import Reach
from openmem.text.lines import one_line
from openmem.text.stems import stems

LONGEST_JOINED = 320
CHOSEN = 0.3  # The score of a choice from the assistant's list. Most are about the task at hand.

# The owner has had to give an instruction twice.
_INSISTING = Phrases(
    r"""(?:\bi(?:'ve)? (?:already |just )?told you|\bhow many times|\bfor the (?:last|\w+th|third) time
        |\bi keep (?:telling|saying)|schon gesagt|\bte dije|\bje t'ai (?:déjà )?dit|я же говорил|我[说說][过過])
        (?!.*\b(?:work|still|fail|broke|error)).{0,50}
        (?:\b(?:use|don'?t|not|no|never|always|only|stop|nutze|nicht|usa|utilise|pas|не)\b|[用不别別]).{2,80}$"""
)
# The owner says that it is to last, so a likely sentence is sure.
_STANDING = Phrases(
    r"""(?:^|[,:] |\b(?:we|please|should|must|to) )(?:always|never(?! mind)|don'?t ever)\b|\b(?:ever|every time)\W*$
        |\b(?:from now on|going forward|in (?:the )?future,|(?:as|like) i said|ab jetzt|désormais|a partir de ahora)
        |以[后後]都?[要请請不别別用]"""
)
_CONTRADICTING = Phrases(r"(?:no|nope|wrong|nein|non|нет)[,.!]|不[对對]")
# A sentence that opens so, or is short and has such a word, says little without the one before it.
_LEANS_BACK = Phrases(
    r"""^(?:(?:and|but|so),? )?(?:it|its|they|them|their|that|those|he|she|his|her|because|otherwise|instead|especially
        |(?:same )?(?:goes|applies) (?:for|to)|this (?:is|means|way|should|will))\b
        |^(?:因[为為]|所以|否[则則]|它|这样|這樣)
        |^.{0,45}\b(?:it|them|that|this|those|these|there)(?: again| anymore| please)?\W*$"""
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
            spans = [without_errand(speech.turn.text, span, self.scorer) for span in speech.spans]
            speech = speech._replace(spans=spans)
            if choice := _choice(speech):
                drafts.append(choice)
                speech = speech._replace(spans=speech.spans[1:])
            if any(_may_be_kept(speech.turn.text[start:end]) for start, end in speech.spans):
                to_score.append(speech)
        picks = self.scorer.score([Prompt(each.turn.text, each.spans) for each in to_score])
        if dialogue.is_chat:  # It has no project, so a good pick that is not about work is about the owner's life.
            picks = [list(map(_in_chat, row)) for row in picks]
        drafts += [draft for pair in zip(to_score, picks, strict=True) for draft in _drafts(*pair, least)]
        return sorted((draft for draft in drafts if not is_barred(draft.content)), key=lambda draft: draft.turn.id)


@cache
def verbatim(extractor: str = "builtin") -> Verbatim:
    """Return the writer of the owner's own words that goes with the setting `extractor`."""
    if extractor != "heuristic" and is_available():
        return Verbatim("builtin", Picker())
    return Verbatim("heuristic", Cues())


def reaches_of(texts: Sequence[str]) -> list[Reach]:
    """Return how far each of these notes, which come with no conversation, should reach. Raises ModelFailed."""
    picks = verbatim().scorer.score([Prompt(text, [(0, len(text))]) for text in texts])
    return [allowed_reach(proposed_reach(pick.reach, text), text) for text, [pick] in zip(texts, picks, strict=True)]


def _choice(speech: Speech) -> Draft | None:
    answer = speech.turn.text[slice(*speech.spans[0])] if speech.spans else ""
    if not (option := chosen_option(answer, speech.before)):
        return None
    content = f"{answer} (chosen: {option})"
    return Draft(content, "decision", allowed_reach("project", content), speech.turn, answer, False, score=CHOSEN)


def _may_be_kept(sentence: str) -> bool:
    return not is_unfit(sentence) or requested_in(sentence) is not None


def _in_chat(pick: Pick) -> Pick:
    return pick._replace(reach="life") if pick.reach == "project" and pick.keep >= SURE else pick


def _drafts(speech: Speech, picks: list[Pick], least: float) -> list[Draft]:
    text = speech.turn.text
    said = [text[start:end] for start, end in speech.spans]
    requested = _requested(speech, said)
    drafts: list[Draft] = []
    for at, (pick, (start, end)) in enumerate(zip(picks, speech.spans, strict=True)):
        draft = _draft(speech, pick, said, at, requested.get(at))
        if not draft.is_requested and (is_unfit(said[at]) or not (draft.is_sure or pick.keep >= least)):
            continue
        is_last_kept = drafts and drafts[-1].quote == said[at - 1]
        leans_back = _LEANS_BACK.search(draft.content)
        start = speech.spans[at - 1][0]
        can_join = at and end - start <= LONGEST_JOINED and "\n" not in text[start:end]
        if can_join and is_last_kept and (leans_back or _goes_on(drafts[-1], draft)):
            best = max(drafts.pop(), draft, key=lambda each: (each.importance, each.score))
            draft = best._replace(content=text[start:end], quote=text[start:end])
        elif can_join and leans_back:
            draft = draft._replace(content=text[start:end], quote=text[start:end])
        elif not at and (question := question_answered(draft.content, speech.before)):
            draft = draft._replace(content=f"{draft.content} (asked: {question})")
        elif leans_back and len(stems(draft.content, only_telling=True)) < 2:
            draft = draft._replace(is_sure=False)
        drafts.append(
            draft._replace(content=one_line(draft.content), reach=allowed_reach(draft.reach, draft.content, text))
        )
    return drafts


def _draft(speech: Speech, pick: Pick, said: list[str], at: int, requested: str | None) -> Draft:
    near = said[max(at - 1, 0) : at + 1]
    reach = proposed_reach(pick.reach, said[at])
    is_insisting = bool(_INSISTING.search(said[at]) or (_INSISTING.search(" ".join(near)) and pick.keep >= LIKELY))
    least = 0 if is_insisting else LIKELY if _STANDING.search(said[at]) else SURE
    # Told to another agent as it stands, a question is only a question, and a lead-in lacks what it leads to.
    is_sure = pick.keep >= least and not said[at].endswith(("?", "？", ":", "："))
    kind = "correction" if is_insisting or any(map(_CONTRADICTING.match, near)) else pick.kind
    words, is_requested = requested or said[at], requested is not None
    return Draft(words, kind, reach, speech.turn, said[at], is_sure or is_requested, is_requested, pick.keep)


def _goes_on(first: Draft, second: Draft) -> bool:
    """Tell whether two sentences make one point. Facts stay apart, since each may change by itself."""
    shared = set(stems(first.quote, only_telling=True)) & set(stems(second.quote, only_telling=True))
    return bool(shared) and "fact" not in (first.kind, second.kind)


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
