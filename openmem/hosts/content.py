"""The text of a message or a tool's result, which most hosts write as a string or as a list of blocks."""

import msgspec

from openmem.hosts.lines import decode


class _Block(msgspec.Struct, gc=False):
    text: str | None = None


_CONTENTS: "msgspec.json.Decoder[str | list[_Block] | None]" = msgspec.json.Decoder(str | list[_Block] | None)


def text_in(content: msgspec.Raw) -> str:
    decoded = decode(_CONTENTS, content) or ""
    return decoded if isinstance(decoded, str) else "\n".join(block.text for block in decoded if block.text)
