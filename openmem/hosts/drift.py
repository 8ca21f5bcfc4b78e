"""What readers met and did not know. Each transcript's counts ride in its cursor."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable


def unknown_shapes(cursors: Iterable[tuple[str, str | None]]) -> dict[str, Counter[str]]:
    """Add up, for each host, counts such as {"record usage": 3, "wrapper <context>": 1}."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for host, cursor in cursors:
        if cursor and (unknown := json.loads(cursor).get("unknown")):
            counts[host].update(unknown)
    return dict(counts)
