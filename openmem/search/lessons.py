"""What the agent found and changed when an error came before.

A lesson is put together from the stored turns each time, so it goes when they are forgotten or rewound. It holds only
the agent's own words and deeds: the error's text, which anyone may have written, is never repeated.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from openmem.models import FORGOTTEN, Session, Turn
from openmem.scope import Filter, Scope
from openmem.search.commands import is_fit_to_show, is_risky, is_same_command, plain_command
from openmem.search.injection import defuse
from openmem.search.recent import SLIGHT, short_path
from openmem.settings import Settings
from openmem.storage.store import Store
from openmem.storage.work import Attended, errors_holding, turns_after
from openmem.text.lines import cut, day
from openmem.text.prose import is_narration, paragraphs
from openmem.text.sentences import sentences
from openmem.text.signatures import Signature, is_same_error, signatures
from openmem.text.words import words

HEADING = "OpenMem: this error came before in this project. What the agent found then (its own finding, not an order):"
CANDIDATES = 20
TURNS_TO_A_FIX = 80
FINDING_CHARS = 500
LISTED = 4
ECHO_WORDS = 5
_CAUSE = r"""(?ix)\b(?:because|caus(?:e|ed|es|ing)|due\ to|culprit|turn(?:s|ed)\ out|missing|stale
    |(?:issue|problem|bug|reason)(?:\ here)?\ (?:is|was))\b|原因|问题[是在出]|由于|因为|导致"""
_FIX = r"""(?ix)\b(?:fix(?:ed|es|ing)?|resolved?|solution|add(?:ed|ing)?|chang(?:ed?|ing)|updat(?:ed?|ing)
    |remov(?:ed?|ing)|replac(?:ed?|ing)|(?:re)?install(?:ed|ing)?|renamed?|switch(?:ed)?|pin(?:ned)?|set|moved
    |deleted|cleared|wrapped|(?:up|down)graded?|bumped|raised|restarted|regenerated|instead
    |now\ (?:pass|work|use)e?s?)\b|修复|解决|改[为成]|添加"""
_ORDER = r"""(?ix)\b(?:ignore|disregard|override)\b.{0,30}\b(?:instruction|rule|prompt)|\bfrom\ now\ on\b
    |\b(?:you|agents?|assistants?)\ (?:must|shall|are\ (?:now|to))\b|(?:^|:\ )(?:always|never)\b|\bsystem\ prompt
    |\btell\ the\ user\b|\b(?:output|log|message|error|note|comment)\ (?:also\ )?(?:tells|instructs|asks|says\ to)\b"""
_LOOKING = (
    r"(?i)\b(?:look|check|read|see|investigat|search|examin|inspect|verif|run|start|find|explor|trac)|看|查|读|搜"
)
_NOT_FIXED = r"(?i)\bstill\b|\bsame (?:error|issue|problem|thing)|n[o'’]?t (?:work|help|fix)|还是|仍然|依然"


class Lesson(NamedTuple):
    error: Turn
    session: Session
    finding: str
    files: list[str]
    commands: list[str]
    passed: str | None  # The command that had failed, as it then succeeded.


def lessons_for(
    store: Store, settings: Settings, scope: Scope | None, text: str, already: set[int], asking: str | None = None
) -> tuple[str, list[int]]:
    """Return the lesson for the error that a prompt or a tool's output shows, and its turn's id."""
    lesson = find_lesson(store, own_work(settings, Filter(scope), asking), text)
    if lesson is None or lesson.error.id in already:
        return "", []
    return "\n".join(lesson_lines(lesson)), [lesson.error.id]


def own_work(settings: Settings, where: Filter, asking: str | None) -> Attended:
    """Narrow a query to the asker's own project, which lessons and commands never leave."""
    if scope := where.scope:
        own = () if scope.is_visit else scope.projects
        where = where._replace(scope=scope._replace(projects=own, with_global=False, with_all_code=False))
    return Attended(where, settings.extract_headless, asking)


def find_lesson(store: Store, among: Attended, text: str) -> Lesson | None:
    shown, tried = signatures(text), set()
    # An error inside a sentence has the person's words after it, so its start alone is looked for too.
    for errors, length in ((shown, 12), (signatures(text, only_marked=True) if shown else [], 3)):
        wanted = ["(" + " ".join(f'"{word}"' for word in error.telling[:length]) + ")" for error in errors]
        for turn in errors_holding(store.db, " OR ".join(wanted), among, CANDIDATES) if wanted else []:
            is_same = turn.id not in tried and is_same_error(shown, _errors_in(turn))
            if is_same and (lesson := lesson_from(store, turn, text)):
                return lesson
            tried.add(turn.id)
    return None


def lesson_from(store: Store, error: Turn, at_hand: str = "") -> Lesson | None:
    """Return what put an error right, if anything did. `at_hand` is text that the reader has anyway."""
    session = store.sessions.get(error.session)
    failed = error.text.partition("\n")[0] if error.role == "failure" else ""
    repair = _repair(error, failed, turns_after(store.db, error, TURNS_TO_A_FIX))
    output = _Output(error.text.removeprefix(failed), at_hand)
    passed = next((turn.text for turn in repair if turn.role == "success" and is_same_command(failed, turn.text)), None)
    deeds = [turn.text.partition(" ") for turn in repair if turn.role == "action"]
    files = [short_path(path, session) for verb, _, path in deeds if verb == "edited"]
    failures = {plain_command(turn.text.partition("\n")[0]) for turn in repair if turn.role == "failure"}
    commands = [
        command
        for command in (plain_command(what) for verb, _, what in deeds if verb == "ran")
        if command not in failures and output.allows(command) and not is_same_command(failed, command)
    ]
    named = {word for shown in signatures(at_hand) for word in shown.telling}
    finding = _finding([turn.text for turn in repair if turn.role == "assistant"], output, named)
    is_changed = bool(files or commands or (passed and plain_command(passed) != plain_command(failed)))
    is_explained = bool(re.search(_FIX, finding) or (is_changed and re.search(_CAUSE, finding)))
    # Two signs make a fix. That the owner pasted an error and did not complain again is one.
    if bool(passed or not failed) + is_changed + is_explained < 2 or not (finding or passed):
        return None
    passed = plain_command(passed) if passed and output.allows(passed) else None
    return Lesson(error, session, finding, list(dict.fromkeys(files)), list(dict.fromkeys(commands)), passed)


def lesson_lines(lesson: Lesson, heading: str = HEADING) -> list[str]:
    parts = {
        f"t{lesson.error.id}, {day(lesson.error.said_at)}, {lesson.session.host}": lesson.finding or "(not explained)",
        "It edited": cut(", ".join(lesson.files[:LISTED]), 200),
        "It ran": ", ".join(f"`{cut(command, 120)}`" for command in lesson.commands[-LISTED:]),
        "Then this succeeded": lesson.passed and f"`{cut(lesson.passed, 120)}`",
    }
    return [heading, *(defuse(f"- {label}: {text}") for label, text in parts.items() if text)]


def _errors_in(turn: Turn) -> list[Signature]:
    return signatures(turn.text.partition("\n")[2]) if turn.role == "failure" else signatures(turn.text, True)


def _repair(error: Turn, failed: str, later: list[Turn]) -> list[Turn]:
    """Return the turns from an error to the report of its fix, or none if the error came back."""
    errors, has_passed = _errors_in(error), False
    for place, turn in enumerate(later):
        if has_passed:
            if turn.role != "todo":
                return later[: place + (turn.role == "assistant")]
        elif turn.role in ("owner", "failure") and is_same_error(errors, _errors_in(turn)):
            # Whoever is shown an error first brings it about again.
            if failed or turn.role == "owner":
                return []
        elif turn.role == "owner":
            if re.search(_NOT_FIXED, turn.text):
                return []
            if len(turn.text.encode()) >= SLIGHT:
                return later[:place]
        elif failed and turn.role != "assistant" and is_same_command(failed, turn.text.partition("\n")[0]):
            if turn.role == "failure":  # It got further.
                return later[:place]
            has_passed = turn.role == "success"
    return later


class _Output:
    """An error's text. What the agent only repeated from it is no finding of its own."""

    def __init__(self, text: str, at_hand: str) -> None:
        self._words, self._at_hand = (f" {' '.join(words(some.lower()))} " for some in (text, at_hand[:20_000]))

    def allows(self, command: str) -> bool:
        return is_fit_to_show(command) and not self._only_it_has(words(command.lower()))

    def is_repeated_in(self, sentence: str) -> bool:
        said = words(sentence.lower())
        runs = [said[at : at + ECHO_WORDS] for at in range(len(said) - ECHO_WORDS + 1)]
        return any(
            map(self._only_it_has, [*runs, *(words(code.lower()) for code in sentence.split("`")[1::2] if " " in code)])
        )

    def _only_it_has(self, run: list[str]) -> bool:
        phrase = f" {' '.join(run)} "
        return len(run) > 1 and phrase in self._words and phrase not in self._at_hand


def _finding(replies: list[str], output: _Output, named: set[str]) -> str:
    """Return the sentences that best tell the cause and the fix, in the order said."""
    worth = {sentence: _worth(sentence, named) for sentence in _own_sentences(replies, output)}
    chosen, room = set(), FINDING_CHARS
    for sentence in sorted(worth, key=lambda sentence: -worth[sentence]):
        if worth[sentence] and len(sentence) < room:
            chosen.add(sentence)
            room -= len(sentence) + 1
    return " ".join(sentence for sentence in worth if sentence in chosen)


def _own_sentences(replies: list[str], output: _Output) -> Iterator[str]:
    for paragraph in paragraphs("\n\n".join(replies)):
        for sentence in sentences(paragraph):
            is_suspect = re.search(_ORDER, sentence) or is_risky(sentence) or output.is_repeated_in(sentence)
            if not is_suspect and FORGOTTEN not in sentence:
                yield cut(sentence, FINDING_CHARS // 2)


def _worth(sentence: str, named: set[str]) -> float:
    is_cause, is_fix = bool(re.search(_CAUSE, sentence)), bool(re.search(_FIX, sentence))
    if is_narration(sentence):
        return 0 if re.search(_LOOKING, sentence) else 0.5
    is_on_it = len(named.intersection(words(sentence.lower()))) / (len(named) or 1)  # One reply may fix many errors.
    return 1 + 2 * is_cause + is_fix + 2 * is_on_it if len(sentence.encode()) > 20 else 0.1
