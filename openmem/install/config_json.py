"""Edits JSON, with or without comments, and leaves every byte outside the edit as it was."""

import json
import re
from typing import Any, NamedTuple

Keys = tuple[str | int, ...]

TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*.*?\*/)|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[{}\[\],:]|[^\s\ufeff{}\[\],:/]+""",
    re.S,
)


class Member(NamedTuple):
    key: str | int
    start: int
    value: "Node"
    comma: int | None  # The one that follows it.


class Node(NamedTuple):
    start: int
    end: int
    members: list[Member]


def parse(text: str, syntax: str) -> Any:
    text = text.removeprefix("\ufeff")
    if syntax == "json5":
        import json5

        return json5.loads(text)
    if syntax == "jsonc":
        text = TOKEN.sub(lambda token: re.sub(".", " ", token[0]) if token["comment"] else token[0], text)
    return json.loads(text)


def or_empty_object(text: str) -> str:
    """Give a file that is blank, or holds only comments, an object to add to."""
    if any(not token["comment"] for token in TOKEN.finditer(text)):
        return text
    return text + ("\n" if text.strip("\ufeff") and not text.endswith("\n") else "") + "{}\n"


def put(text: str, keys: Keys, value: Any) -> str:
    """Set the member at `keys`, or add it last. Its parent must exist."""
    parent = _find(text, keys[:-1])
    step = found[1] if (found := re.search(r'(?m)^([ \t]+)["\'\w]', text)) else "  "
    newline = "\r\n" if "\r\n" in text else "\n"
    end = len(text[: parent.end - 1].rstrip())
    is_empty = end == parent.start + 1
    is_inline = not is_empty and "\n" not in _gaps(text, parent)
    indent = _indent(text, parent.members[-1].start) if parent.members else _indent(text, parent.start) + step
    written = json.dumps(value, indent=None if is_inline else step, ensure_ascii=False).replace("\n", newline + indent)
    if member := _member(parent, keys[-1]):
        return text[: member.value.start] + written + text[member.value.end :]
    label = f"{json.dumps(keys[-1])}: " if isinstance(keys[-1], str) else ""
    added = (" " if is_inline else newline + indent) + label + written
    if is_empty:
        return text[:end] + added + newline + _indent(text, parent.start) + text[parent.end - 1 :]
    if not parent.members:
        return text[:end] + added + text[end:]
    last = parent.members[-1]
    if last.comma is not None:
        return f"{text[:end]}{added},{text[end:]}"
    return f"{text[: last.value.end]},{text[last.value.end : end]}{added}{text[end:]}"


def drop(text: str, keys: Keys) -> str:
    parent = _find(text, keys[:-1])
    member = _member(parent, keys[-1])
    assert member
    before, after = text[: member.start], text[member.value.end :]
    if member.comma is not None:
        after = text[member.value.end : member.comma] + text[member.comma + 1 :]
    elif len(parent.members) > 1 and (comma := parent.members[-2].comma) is not None:
        before = text[:comma] + text[comma + 1 : member.start]
    if len(before.rstrip()) == parent.start + 1 and after.lstrip()[0] in "]}":
        return before.rstrip() + after.lstrip()
    # Joining two lines could put what follows inside a line comment.
    shares_line = not after.lstrip(" \t").startswith(("\n", "\r"))
    return (
        before + after.lstrip(" \t")
        if shares_line and "\n" in before[len(before.rstrip()) :]
        else before.rstrip() + after
    )


def _gaps(text: str, node: Node) -> str:
    """Return what stands between the members of `node`."""
    edges = [node.start, *(edge for member in node.members for edge in (member.start, member.value.end)), node.end]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _indent(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _member(node: Node, key: str | int) -> Member | None:
    return next((member for member in reversed(node.members) if member.key == key), None)


def _find(text: str, keys: Keys) -> Node:
    node = _read([token for token in TOKEN.finditer(text) if not token["comment"]][::-1])
    for key in keys:
        member = _member(node, key)
        assert member
        node = member.value
    return node


def _read(tokens: list[re.Match[str]]) -> Node:
    """Take one value off `tokens`, a stack of text that is known to parse."""
    first = tokens.pop()
    members: list[Member] = []
    if first[0] not in ("{", "["):
        return Node(first.start(), first.end(), members)
    while tokens[-1][0] not in ("}", "]"):
        start = tokens[-1].start()
        key: str | int = len(members)
        if first[0] == "{":
            key = tokens.pop()[0].strip("\"'")
            tokens.pop()
        value = _read(tokens)
        members.append(Member(key, start, value, tokens.pop().start() if tokens[-1][0] == "," else None))
    return Node(first.start(), tokens.pop().end(), members)
