"""A `Filter` as SQL conditions."""

from typing import Any

from openmem.scope import CHATS, IMPORTED_CHATS, NO_PROJECT, SPACE_HOST, Filter, Scope

Clause = tuple[str, list[Any]]
# A forgotten session keeps its row, so that its turns are not stored again.
IS_REMEMBERED = "(s.forgotten_at IS NULL OR s.active_at > s.forgotten_at)"


def memory_clause(where: Filter) -> Clause:
    """Return conditions on `memories AS m`."""
    clauses = _given(
        ("m.category = ?", where.category),
        *(("EXISTS (SELECT 1 FROM json_each(m.tags) WHERE value = ?)", tag) for tag in where.tags),
        ("? IN (SELECT m.host UNION ALL SELECT host FROM evidence WHERE memory = m.id)", where.host),
        ("m.said_at >= ?", where.since),
        ("m.created_at < ?", where.until),
    )
    if not where.with_history:
        clauses.append(("m.superseded_by IS NULL", []))
    if where.trusted_only:
        clauses.append(("(m.space IS NULL OR m.space IN (SELECT name FROM spaces WHERE is_trusted))", []))
    if where.scope:
        clauses.append(_reachable(where.scope))
    return _joined(clauses)


def session_clause(where: Filter) -> Clause:
    """Return conditions on `sessions AS s`. Only memories have a category or a tag."""
    clauses = _given(("s.host = ?", where.host))
    if where.category or where.tags:
        clauses.append(("0", []))
    if scope := where.scope:
        projects = [project for project in scope.projects if project is not None]
        within, values = _within("s.project", scope, projects, with_null=None in scope.projects or scope.with_all_code)
        clauses.append((f"({within} OR s.host = '{SPACE_HOST}')" if scope.with_global else within, values))
    return _joined(clauses)


def turn_clause(where: Filter) -> Clause:
    """Return conditions on `turns AS t` joined to `sessions AS s`."""
    times = _given(("t.said_at >= ?", where.since), ("t.said_at < ?", where.until))
    return _joined([session_clause(where), *times])


def _reachable(scope: Scope) -> Clause:
    projects = [project or NO_PROJECT for project in scope.projects]
    within, values = _within("m.project", scope, projects, with_null=scope.with_global)
    remembered_in = [] if scope.is_visit else projects
    life = f"? OR +m.project IN ({', '.join('?' * len(remembered_in))})"
    return f"iif(m.is_life, {life}, {within})", [scope.with_life, *remembered_in, *values]


def _within(column: str, scope: Scope, projects: list[str], with_null: bool) -> Clause:
    # The plus keeps SQLite on the index that gives the order, which lets it stop at the limit.
    options = [f"+{column} IN ({', '.join('?' * len(projects))})"]
    if with_null:
        options.append(f"{column} IS NULL")
    if scope.with_all_code:
        options.append(f"{column} NOT GLOB '{CHATS}*' AND {column} != '{IMPORTED_CHATS}'")
    allowed = f"coalesce({column}, '') NOT IN ({', '.join('?' * len(scope.without))})"
    return f"({' OR '.join(options)}) AND {allowed}", [*projects, *scope.without]


def _given(*conditions: tuple[str, Any]) -> list[Clause]:
    return [(sql, [value]) for sql, value in conditions if value is not None]


def _joined(clauses: list[Clause]) -> Clause:
    return " AND ".join(sql for sql, _ in clauses) or "1", [value for _, values in clauses for value in values]
