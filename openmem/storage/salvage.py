"""Finding each table's rows among the pages of a damaged database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from openmem.storage import connection, schema
from openmem.storage.pages import TABLE_BRANCH, TABLE_LEAF, Pages, Row

_TYPES = {"INTEGER": (int,), "INT": (int,), "REAL": (int, float), "TEXT": (str,), "BLOB": (bytes,)}
_OBJECTS = "SELECT type, name, tbl_name, rootpage, sql FROM sqlite_master"


class _Column(NamedTuple):
    name: str
    type: str
    is_required: bool
    default: Any = None

    def fits(self, value: object) -> bool:
        return not self.is_required if value is None else isinstance(value, _TYPES.get(self.type, object))


@dataclass
class Tree:
    """A table or an index."""

    table: str
    columns: list[_Column]
    has_rowids: bool
    key: str = "rowid"  # The column that stands for the rowid.
    pages: list[int] = field(default_factory=list)
    holes: int = 0  # Pages and rows that cannot be read.
    is_cut: bool = False  # Sound pages of it may lie where no pointer leads.

    def fits(self, row: Row) -> bool:
        # A row that was written before a column was added ends early.
        added = self.columns[len(row.values) :]
        return (
            (row.rowid is not None) == self.has_rowids
            and len(row.values) <= len(self.columns)
            and all(column.fits(value) for column, value in zip(self.columns, row.values, strict=False))
            and all(column.fits(column.default) for column in added)
        )


class Salvage:
    def __init__(self, pages: Pages) -> None:
        self.pages = pages
        self.unclaimed = set(range(1, pages.count + 1)) - pages.free()
        objects = self._objects()
        self.version = _version(pages.header, objects)
        with closing(schema.blank(self.version)) as model:
            expected = [row for row in model.execute(_OBJECTS) if row[3]]
            self.trees = {name: _tree(model, name, table) for _, name, table, _, _ in expected}
            whole = "SELECT i.name FROM sqlite_master AS t, pragma_index_list(t.name) AS i WHERE NOT partial"
            self.indexes = {name for (name,) in model.execute(whole)} & self.trees.keys()
        roots = {name: root for _, name, _, root, _ in objects if name in self.trees}
        for name, root in roots.items():
            self._walk(self.trees[name], root)
        for _, name, _, root, _ in expected:
            if name not in roots:
                self._try_root(self.trees[name], root)
        self._adopt([tree for tree in self.trees.values() if tree.is_cut])
        # Rows that could belong to more than one table, or to none.
        self.has_strays = any(any(self.pages.rows(page)) for page in self.unclaimed)

    def names(self, table: str) -> list[str]:
        tree = self.trees[table]
        return [*[tree.key] * tree.has_rowids, *(column.name for column in tree.columns if column.name != tree.key)]

    def rows(self, name: str) -> Iterator[list[Any]]:
        """Yield the values of `names` for each row that can be read, counting the others as holes."""
        tree = self.trees[name]
        defaults = [column.default for column in tree.columns]
        alias = next((at for at, column in enumerate(tree.columns) if tree.has_rowids and column.name == tree.key), -1)
        for row in (row for page in tree.pages for row in self.pages.rows(page)):
            if not (row and tree.fits(row)):
                tree.holes += 1
                continue
            values = row.values + defaults[len(row.values) :]
            yield [row.rowid, *(value for at, value in enumerate(values) if at != alias)] if tree.has_rowids else values

    def indexed(self, table: str) -> dict[int, dict[str, Any]] | None:
        """Return what the indexes hold of each row, by its rowid; None if no index lists every row."""
        found: dict[int, dict[str, Any]] = {}
        indexes = [name for name in self.indexes if self.trees[name].table == table and self.trees[table].has_rowids]
        for name in indexes:
            for *values, rowid in self.rows(name):
                found.setdefault(rowid, {}).update(zip(self.names(name), values, strict=False))
        return found if any(not self.trees[name].holes for name in indexes) else None

    def _objects(self) -> list[list[Any]]:
        named = [_Column(name, "TEXT", True) for name in ("type", "name", "tbl_name")]
        master = Tree("sqlite_master", [*named, _Column("rootpage", "INT", True), _Column("sql", "TEXT", False)], True)
        self._walk(master, 1)
        if master.is_cut:
            self._adopt([master])
        return [row.values for page in master.pages for row in self.pages.rows(page) if row and len(row.values) == 5]

    def _walk(self, tree: Tree, root: int) -> None:
        waiting = [root]
        while waiting:
            number = waiting.pop()
            page = self.pages.get(number) if number in self.unclaimed else None
            if page and (page.kind in (TABLE_BRANCH, TABLE_LEAF)) == tree.has_rowids:
                self.unclaimed.remove(number)
                tree.pages.append(number)
                waiting += reversed(page.children)
            else:
                tree.holes += 1
                tree.is_cut = True

    def _try_root(self, tree: Tree, usual: int) -> None:
        """Look for a tree that the schema has lost where a new database has it."""
        page, tree.is_cut = self.pages.get(usual), True
        if not page or (usual in self.unclaimed and self._may_own(tree, self._first_leaf(usual))):
            self._walk(tree, usual)
            tree.is_cut = bool(tree.holes) or not (page and page.cells)  # An empty page may be any tree's.

    def _first_leaf(self, number: int) -> int:
        for _ in range(20):  # No tree is deeper, but damaged pointers can form a loop.
            number = page.children[0] if (page := self.pages.get(number)) and page.children else number
        return number

    def _adopt(self, trees: list[Tree]) -> None:
        """Give each page that no pointer leads to to the one tree whose rows look like its own."""
        for page in sorted(self.unclaimed) if trees else ():
            if first := next(filter(None, self.pages.rows(page)), None):
                owners = [tree for tree in trees if self._may_own(tree, page)]
                owners = [tree for tree in owners if len(tree.columns) == len(first.values)] or owners
                if len(owners) == 1:
                    self.unclaimed.remove(page)
                    owners[0].pages.append(page)
                else:
                    for tree in owners:
                        tree.holes += 1

    def _may_own(self, tree: Tree, page: int) -> bool:
        return all(map(tree.fits, filter(None, self.pages.rows(page))))


def _version(header: bytes, objects: list[list[Any]]) -> int:
    """Return the version that the header names, or else the latest whose schema is most like the one found."""
    versions = range(len(connection.MIGRATIONS), 0, -1)
    if (named := int.from_bytes(header[60:64])) in versions:
        return named

    def likeness(version: int) -> tuple[int, int]:
        with closing(schema.blank(version)) as model:
            known = {(name, sql) for _, name, _, _, sql in model.execute(_OBJECTS)}
        return len(known & {(name, sql) for _, name, _, _, sql in objects}), -len(known) if objects else 0

    return max(versions, key=likeness)


def _tree(db: sqlite3.Connection, name: str, table: str) -> Tree:
    info = db.execute(f"PRAGMA table_info({table})").fetchall()
    columns = {
        column: _Column(column, kind.upper(), bool(required), default and db.execute(f"SELECT {default}").fetchone()[0])
        for _, column, kind, required, default, _ in info
    }
    # This lists the columns in their stored order, for an index and for a table without rowids.
    if stored := db.execute(f"PRAGMA index_xinfo({name})").fetchall():
        order = [columns.get(column) or _Column("rowid", "INT", True) for _, _, column, *_ in stored]
        return Tree(table, order, has_rowids=False)
    keys = [(column, kind) for _, column, kind, _, _, is_key in info if is_key]
    key = keys[0][0] if [kind for _, kind in keys] == ["INTEGER"] else "rowid"
    return Tree(
        table, [each._replace(is_required=False) if each.name == key else each for each in columns.values()], True, key
    )
