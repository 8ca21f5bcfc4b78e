"""Markdown as the statements that it makes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_FRONT_MATTER = r"\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|\Z)"
_COMMENT = r"(?s)(?<!`)<!--((?:(?!<!--).)*?)-->"


class Block(NamedTuple):
    """A list item, a paragraph or a table's row."""

    text: str
    line: int
    is_item: bool
    headings: dict[int, str]  # Those that it stands under, by level.
    comments: str  # The HTML comments in it and just before it.
    raw: str = ""  # Its text with the comments left in.


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Return the `key: value` lines between two rules at the top, and the text with blank lines in their place.

    They are not read as YAML, since what people and models write there often is not.
    """
    found = re.match(_FRONT_MATTER, text)
    pairs = re.findall(r"(?m)^[ \t]*(\w+):(.*(?:\n[ \t]*- .*)*)", found[1]) if found else []
    if not (found and pairs):
        return {}, text
    return {key.lower(): _unquoted(value.strip()) for key, value in pairs}, blanked(found) + text[found.end() :]


def blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _unquoted(value: str) -> str:
    with suppress(ValueError):
        return str(json.loads(value)) if value.startswith('"') else re.sub(r"^'(.*)'$", r"\1", value)
    return value


def read_blocks(text: str) -> list[Block]:
    """Return what a document says outside its headings, quotations and code."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    text = re.sub(r"(?m)^([ \t]*)(?:[•◦▪‣–—][ \t\xa0]|[-*+]\xa0)", r"\1- ", text)
    parser = MarkdownIt().enable("table").disable(["inline", "code", "reference"])
    return list(_Walk().blocks(SyntaxTreeNode(parser.parse(text)), is_item=False, label=""))


class _Walk:
    def __init__(self) -> None:
        self.headings: dict[int, str] = {}
        self.comments = ""

    def blocks(self, parent: "SyntaxTreeNode", is_item: bool, label: str) -> Iterator[Block]:
        for node in parent.children:
            if node.type == "heading":
                level = int(node.tag[1])
                above = {depth: title for depth, title in self.headings.items() if depth < level}
                self.headings, self.comments = above | {level: node.children[0].content}, ""
            elif node.type == "paragraph":
                yield from self._block(node, label + node.children[0].content, is_item)
            elif node.type == "html_block" and node.content.lstrip().startswith("<!--"):
                yield from self._block(node, node.content if "-->" in node.content else "", is_item)
            elif node.type in ("bullet_list", "ordered_list"):
                for item in node.children:
                    yield from self._item(item, label)
            elif node.type == "table":
                names, *rows = (row for part in node.children for row in part.children)
                for row in rows:
                    cells = zip(_cells(names), _cells(row), strict=False)
                    yield from self._block(row, "; ".join(f"{name}: {cell}" for name, cell in cells if cell), False)

    def _item(self, item: "SyntaxTreeNode", label: str) -> Iterator[Block]:
        lists = [node for node in item.children if node.type.endswith("_list")]
        parts = [node for node in item.children if node.type in ("paragraph", "fence")]
        text = " ".join(node.content if node.type == "fence" else node.children[0].content for node in parts)
        text = re.sub(r"^\[[ xX]\] ", "", text)
        # "Editors:" says nothing alone, and the items under it say little without it.
        is_label = text.rstrip("*_").endswith((":", "：")) or re.fullmatch(r"[\w*/-]{1,20}(?: [\w*/-]{1,20})?", text)
        if lists and is_label:
            label += f"{text.strip('*_:：')}: "
        elif text:
            yield from self._block(item, label + text, is_item=True)
        for inner in (inner for node in lists for inner in node.children):
            yield from self._item(inner, label)

    def _block(self, node: "SyntaxTreeNode", text: str, is_item: bool) -> Iterator[Block]:
        self.comments += " ".join(re.findall(_COMMENT, text))
        if said := " ".join(re.sub(_COMMENT, "", text).split()):
            line = node.map[0] + 1 if node.map else 1
            yield Block(said, line, is_item, self.headings, self.comments, " ".join(text.split()))
            self.comments = ""


def _cells(row: "SyntaxTreeNode") -> list[str]:
    return [cell.children[0].content for cell in row.children]
