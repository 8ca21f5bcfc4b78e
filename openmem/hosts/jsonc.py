"""Reading a host's config, which is JSON that may have comments."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any


def load_json(path: Path) -> Any:
    text = path.read_text(encoding="utf-8-sig")
    try:
        return json.loads(text)
    except ValueError:
        return json.loads(_as_json(text))


@lru_cache(maxsize=16)
def _as_json(text: str) -> str:
    # Parsing JSON5 takes tens of milliseconds, and each session's reading asks for the config.
    import json5

    return json.dumps(json5.loads(text))
