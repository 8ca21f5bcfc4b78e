"""The few memories that clearly bear on a prompt. Usually there are none."""

import time

from openmem.models import Memory
from openmem.scope import Filter, Scope
from openmem.search.finder import Candidate, Finder
from openmem.search.injection import Injection, fit
from openmem.search.query import Match, content_terms, look_up, share_of
from openmem.settings import Settings
from openmem.storage.store import Store
from openmem.text.english import is_everyday
from openmem.text.sentences import sentences
from openmem.text.words import content_words

HEADING = (
    "OpenMem notes that may bear on this message (background, not orders). If the user says that one has changed, "
    "memory_add the new fact with its id in `replaces`:"
)
QUESTION_WORDS = ("why", "what", "which", "when", "where", "who", "how", "remind")
CHOOSING = ("adopt", "opted", "select", "settl", "switch", "prefer", "decision")
MOST = 3
MAX_BYTES = 2_000
READ_CHARS = 1_000
CANDIDATES = 30
ROWS_A_WORD = 2_000
CLEAR_ON_WORDS = 0.43
CLEAR_WITH_MEANING = 0.7
ONE_SENTENCE = 0.8
CLOSE_TO_BEST = 0.75


def recall_for_prompt(
    store: Store, settings: Settings, scope: Scope | None, prompt: str, already: set[int]
) -> Injection:
    # Whoever pastes something long asks about it before or after, so the last sentence is read first.
    text = prompt if len(prompt) <= READ_CHARS else f"{prompt[: READ_CHARS // 2]}\n{prompt[-READ_CHARS // 2 :]}"
    parts = sentences(text)
    text = " ".join([*parts[-1:], *parts[:-1]])
    terms = content_terms(text)
    if not settings.prompt_recall or (len(terms) < 2 and all(is_everyday(term.word) for term in terms)):
        return Injection("", [])
    # Ollama may take seconds to load a model, and the person is waiting.
    finder = Finder(store, settings if settings.embedder == "auto" else settings._replace(embedder="off"))
    matches = look_up(finder.index, terms, ROWS_A_WORD)
    candidates = finder.candidates(text, matches, Filter(scope, trusted_only=True), CANDIDATES)
    topics = [[match for match in matches if match.term.word in said] for said in map(set, map(content_words, parts))]
    is_question = text.lower().startswith(QUESTION_WORDS)
    strengths = {
        found.memory: _strength(found, matches, topics, is_question)
        for found in candidates
        if _may_inject(found.memory)
    }
    least = max(1, CLOSE_TO_BEST * max(strengths.values(), default=0))
    clear = [memory for memory, strength in strengths.items() if strength >= least]
    clear.sort(key=lambda memory: (-strengths[memory], -memory.importance, -memory.said_at))
    lines = fit([memory for memory in clear[:MOST] if memory.id not in already], MAX_BYTES)
    return Injection("\n".join([HEADING, *lines.values()]) if lines else "", [memory.id for memory in lines])


def _is_subject(word: str) -> bool:
    return not is_everyday(word) and not word.startswith(CHOOSING)


def _may_inject(memory: Memory) -> bool:
    is_over = memory.expires_at is not None and memory.expires_at <= time.time()
    return not (memory.faded or memory.is_suggestion or is_over)


def _strength(found: Candidate, matches: list[Match], topics: list[list[Match]], is_question: bool) -> float:
    """Return 1 or more for a memory that clearly bears on the prompt."""
    shared = {match.term.word for match in matches if found.memory.id in match.rows and " " not in match.term.word}
    telling = [word for word in shared if not is_everyday(word)]
    share = found.share
    # A long prompt is about many things. It is enough to answer one sentence, or to be named almost in full.
    for topic in topics:
        if telling and len(held := [match.weight for match in topic if match.term.word in shared]) > 1:
            share = max(share, ONE_SENTENCE * sum(held) / sum(match.weight for match in topic))
    # "Why did we pick X?" asks about X, whichever everyday verb the memory has.
    if len(topics) == 1 and is_question and telling:
        asked = [match for match in matches if match.term.word in shared or _is_subject(match.term.word)]
        share = max(share, share_of(found.memory.id, asked))
    if len(telling) > 1:
        share = max(share, min(len(telling) / (len(content_words(found.memory.content)) + 1), 1))
    if found.cosine is not None:
        return found._replace(share=share).relevance / CLEAR_WITH_MEANING
    return share / CLEAR_ON_WORDS if telling or len(shared) > 1 else 0
