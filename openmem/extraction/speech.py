"""The sentences that the owner means as their own: not pasted, supposed, joked or said in a game."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from openmem.extraction.pasted import ABOUT_A_TEXT, is_polished, own_words
from openmem.extraction.patterns import Phrases
from openmem.models import Turn
from openmem.text.sentences import sentences, spans

GAME_TURNS = 12  # A game that nobody ends is taken to last so long.
SHORTEST_ECHO = 40  # So many characters that the assistant has just written are a quotation of it.

Span = tuple[int, int]

_CLAUSE_START = r"(?:^|[.!?,:;] |\n)(?:(?:ok|okay|now|so|and|please|just|can you|could you|let'?s|let us) )*"
# The rest of the turn is not meant.
_SUPPOSING = Phrases(
    rf"""{_CLAUSE_START}(?:suppose|imagine|what if|say (?:we|i)|if (?:i|we) (?:were|ever|won)|solve(?: this|(?=:))
        |in (?:the|my|this) (?:story|novel|campaign|dream)|i dreame?[dt]|angenommen|stell dir vor|imaginons|supposons
        |imagina|supongamos|представь|допустим)\b|\b(?:hypothetical\w*|let'?s (?:say|assume)|thought experiment
        |(?:fake|dummy|sample|fictional|test) (?:user|customer|person|profile|record|data)(?=[\w ]{{0,30}}:)
        |for the sake of argument|my character
        |the narrator|(?:write|writing|tell me) (?:me )?an? (?:\w+ )?(?:story|poem|song|character|scene|monologue)
        |what does (?:this|that) mean(?=\?)|(?:puzzle|homework|riddle|problem \d)(?=:)|how (?:do|would) (?:you|i) say
        |(?:tell|text|message|email|reply to|write to) (?!me\b|you\b|us\b)(?:\w+ ){{1,3}}(?:that|saying|i|i'm)
        |(?:reply|answer|respond) (?:saying|that)|wie sagt man|comment dit-on|cómo se dice)\b|假设|假如|仮に"""
)
# Nor are the turns that follow: the owner speaks as someone else.
_GAME = Phrases(
    rf"""{_CLAUSE_START}(?:pretend (?:that |like )?(?:to be|you|we|i)|role-? ?play|you(?: be|'ll be| play) (?:the|an?
        |my)
        |i(?:'ll| will) (?:play|be) (?:the|an?|your) \w+(?: \w+)?(?=[,.]| and you)|translate (?:everything|whatever)
        |you(?:'?re| are) (?:an?|the|my) [^\n]{{3,60}} i(?:'?m| am) (?:an?|the|your)|juguemos|wir spielen|on joue|finge
        |притворись)\b|\b(?:let'?s (?:play(?: an?| pretend|(?=\W*$|[,:]))|do (?:an?|some) role)|stay in character
        |mock interview
        |interview practice|write (?:it |this )?(?:as (?:him|her|if)|in (?:his|her|their) voice))
        |\b(?:bio|profile|cv|resume|cover letter|speech) for my (?!\w*(?:site|blog|job|page|talk))|on (?:his|her) behalf
        |^(?:you are|you're|act as)(?: now)? (?:an?|my) (?![^.\n]{{0,50}}(?:assistant|agent|engineer|developer|expert
        |review
        |architect|designer|analyst|collaborator|programmer|senior|specialist|consultant|manager|planner|tutor|coach
        |\bai\b|bot|model|bit|little|legend|idiot|fool|liar|saver|star|genius))
        |角色扮演|ロールプレイ"""
)
_GAME_ENDS = Phrases(
    r"""\b(?:out of character|ooc|for real|in real life|irl|seriously|back to (?:reality|work)|game over|btw|by the way
        |remember th(?:at|is)|unrelated|separately|from now on|real (?:talk|question)|enough
        |(?:stop|end|done) (?:with )?(?:the )?(?:game|scene|playing|pretending|role))"""
)
# What came before it in the turn is not meant.
_TAKEN_BACK = Phrases(
    r"""\b(?:jk|(?:just|only|i'?m) (?:kidding|joking)|said no one
        |does (?:this|that|it) (?:\w+ )?(?:sound|read) (?:ok|okay|right|natural|rude|too))\b| /s(?=\s|$)|🙄"""
)
_EXERCISE = Phrases(r"(?:translat|how (?:do|would) (?:you|i) say|übersetz|tradu[ciz]|перевед|翻译|翻訳)")
_ONE_MORE = Phrases(r"(?:ok\W+)?(?:and|also|now|next|then|same|(?:what|how) about|und|et|y|и)\b(?! from now)")
_INVITATION = Phrases(r"\b(?:(paste)|send (?:it|me|them|over)|go ahead|share (?:it|the)|ready when)\b")


class Speech(NamedTuple):
    """An owner's turn, the sentences of it that count, and what the assistant said before it."""

    turn: Turn
    spans: list[Span]
    before: str = ""


def own_spans(text: str, before: str = "") -> list[Span]:
    """Return the sentences of one turn that the owner means. `before` is what the assistant had said."""
    found: list[Span] = []
    for line in re.finditer(r"[^\n]+", own_words(text)):
        for start, end in spans(line[0]):
            sentence = line[0][start:end]
            if _SUPPOSING.search(sentence) or _GAME.search(sentence):
                return found
            if _TAKEN_BACK.search(sentence):
                found = []
            elif len(sentence) < SHORTEST_ECHO or sentence not in before:
                found.append((line.start() + start, line.start() + end))
    return found


def speeches(turns: Iterable[Turn]) -> Iterator[Speech]:
    """Follow a conversation, and yield each of the owner's turns."""
    spoken = list(turns)
    previous, game_left = "", 0
    for at, turn in enumerate(spoken):
        if turn.role != "owner":
            continue
        before = spoken[at - 1].text if at and spoken[at - 1].role == "assistant" else ""
        game_left = 0 if game_left and _GAME_ENDS.search(turn.text) else game_left
        found = [] if game_left or _is_handed_in(turn.text, previous, before) else own_spans(turn.text, before)
        game_left = GAME_TURNS if any(map(_GAME.search, sentences(turn.text[:1000]))) else max(game_left - 1, 0)
        previous = turn.text
        yield Speech(turn, found, before)


def _is_handed_in(text: str, previous: str, before: str) -> bool:
    """Tell whether the whole turn is one more text to translate, or one that the assistant has asked for."""
    if _EXERCISE.match(previous) and _ONE_MORE.match(text):
        return True
    invitation = _INVITATION.search(before) if len(previous) < 200 and len(before) < 120 else None
    return bool(invitation and (ABOUT_A_TEXT.search(previous) or (invitation[1] and is_polished(text))))
