"""An answer's worth of text: the best memories, then the best excerpts, within a number of characters."""

from openmem.models import Turn
from openmem.scope import Filter
from openmem.search.commands import commands_for
from openmem.search.conversation import Ranking, rank_turns
from openmem.search.finder import Candidate, Finder
from openmem.search.lessons import find_lesson, lesson_lines, own_work
from openmem.search.outdated import outdated_marks
from openmem.search.periods import period_in
from openmem.search.query import check_query
from openmem.search.recent import asks_for_recent_work, recent_work, render_work, work_lines
from openmem.storage.excerpts import sessions_among, turns_among
from openmem.storage.store import Store
from openmem.text.lines import cut, memory_line, one_line, session_heading, turn_line
from openmem.text.stems import stems

MEMORIES_PART = 0.1  # Of the budget, while there are excerpts for the rest.
CLOSE_TO_BEST = 0.85
SHORT_LINE = 80
PASSAGE = 200
MOST_LINES = 500
SESSIONS = 10
_ASKING = """left remaining unfinished recap catch lately project repo repository session
    我们做到哪了 我们做了什么 我在做什么 我做"""  # Words that name no subject in a question about recent work.


def recall(finder: Finder, query: str, where: Filter, max_chars: int, asking: str | None = None) -> str:
    """Return no text when nothing bears on the query. `asking` is the session that asks."""
    check_query(query)
    if asks_for_recent_work(query):
        known, is_whole_answer = _recent(finder, query, where, max_chars, asking)
    else:
        among, is_whole_answer = own_work(finder.settings, where, asking), False
        lesson = find_lesson(finder.store, among, query)
        known = "\n".join(lesson_lines(lesson) if lesson else commands_for(finder.store, among, query))
    if not known:
        return _found(finder, query, where, max_chars)
    room = 0 if is_whole_answer else max_chars - len(known) - 1
    return cut(f"{known}\n{_found(finder, query, where, room) if room > SHORT_LINE else ''}".strip(), max_chars)


def _recent(finder: Finder, query: str, where: Filter, max_chars: int, asking: str | None) -> tuple[str, bool]:
    """Return the latest work of the period asked about, and whether the question names no subject besides."""
    period = period_in(query, where)
    subject = set(stems(query, only_telling=True)) - set(stems(" ".join([_ASKING, *(period.words if period else [])])))
    works = recent_work(finder.store, finder.settings, period.exact if period else where, SESSIONS, asking)
    if subject:
        works = [work for work in works if subject & set(stems(" ".join(work_lines(work)[1:])))][:1]
    while len(text := render_work(finder.store, works)) > max_chars and len(works) > 1:
        works.pop()
    return text, not subject


def _found(finder: Finder, query: str, where: Filter, max_chars: int) -> str:
    count = min(max_chars // SHORT_LINE + 1, MOST_LINES)
    found = finder.rank(query, where, count // 2 + 1)
    lines = [memory_line(candidate.memory) for candidate in found]
    least = CLOSE_TO_BEST * max((candidate.relevance for candidate in found), default=0)
    best = [line for line, candidate in zip(lines, found, strict=True) if _leads(candidate, least)]
    longest = min(max_chars, max(max_chars // 2, 5 * SHORT_LINE))
    first = _fitting(best, int(max_chars * MEMORIES_PART)) or [cut(line, longest) for line in best[:1]]
    room = max_chars + 1 - _size(first)
    ranking = rank_turns(finder, query, where, count)
    ranked = [turn.id for turn in ranking.turns[: room // SHORT_LINE + 20]]
    turns = list(filter(None, map(turns_among(finder.store.db, ranked).get, ranked)))
    marks = outdated_marks(finder.store, turns, [candidate.memory for candidate in found], where)
    excerpts = _excerpts(finder.store, turns, marks, ranking, room)
    others = _fitting([line for line in lines if line not in first], max_chars + 1 - _size(first) - _size(excerpts))
    return "\n".join([*first, *others, *excerpts])


def _leads(candidate: Candidate, least: float) -> bool:
    """An extracted suggestion says no more than the turn that it came from, which the excerpts can show."""
    memory = candidate.memory
    return candidate.relevance >= least and not (memory.is_suggestion and memory.source.startswith("extracted"))


def _excerpts(store: Store, turns: list[Turn], marks: dict[int, str], ranking: Ranking, room: int) -> list[str]:
    """Return the best turns that fit, in the order in which they were said, under a heading for each session's day."""
    sessions = sessions_among(store.db, {turn.session for turn in turns})
    names = store.projects.names() if turns else {}
    groups: dict[tuple[int, str], dict[int, str]] = {}
    shown: set[object] = set()
    budget = room
    for turn in turns:
        session, mark = sessions[turn.session], marks.get(turn.id, "")
        group = (session.id, session_heading(session, turn.said_at, names))
        repeat = (turn.text, group if turn.role == "action" else None)  # An edit on another day is news.
        if repeat in shown:
            continue
        free = room - 1 - (0 if group in groups else len(group[1]) + 1)
        # The best turn may take most of the budget. Any other that would crowd out the rest gives one passage.
        longest = max(budget // 4, 3 * PASSAGE) if shown else min(max(budget * 3 // 4, 3 * PASSAGE), free)
        line = turn_line(turn, session, mark)
        if len(line) > longest:
            size = min(max(longest // 3, PASSAGE), free - len(turn_line(turn._replace(text=""), session, mark)))
            if size < PASSAGE // 4:
                continue
            line = turn_line(turn._replace(text=passage(turn.text, ranking, size)), session, mark)
        if len(line) <= free:
            groups.setdefault(group, {})[turn.id] = line
            shown.add(repeat)
            room = free - len(line)
        if room < SHORT_LINE // 2:
            break
    return [
        line for (_, heading), lines in groups.items() for line in (heading, *(lines[turn] for turn in sorted(lines)))
    ]


def passage(text: str, ranking: Ranking, size: int) -> str:
    """Return the stretch of `text` that holds most of the query's words."""
    text = one_line(text)
    # The start of a word stands in for its stem.
    stems = {match.term.word[: max(4, len(match.term.word) - 3)]: match.weight for match in ranking.matches}

    def worth(start: int) -> float:
        stretch = text[start + size // 8 * bool(start) : start + size - size // 8].lower()
        return sum(weight for stem, weight in stems.items() if stem in stretch)

    start = min(max(range(0, len(text), size // 4), key=worth), max(len(text) - size, 0))
    return cut(f"… {text[start + 2 :]}" if start else text, size)


def _fitting(lines: list[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        if len(line) < room:
            kept.append(line)
            room -= len(line) + 1
    return kept


def _size(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)
