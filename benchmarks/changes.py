"""Score changes typed in conversation, through the real job in scratch homes.

python -m benchmarks.changes [FILE] [--semantic]

The default file is model-written, model-labelled and frozen. A case has two sessions, `first` and `later`, whose turns
alternate between owner and assistant. `old` and `new` hold the key words of each fact, and `verdict` says whether the
later one `replaces` or `ends` the first, or leaves `both` true. `--semantic` needs `openmem setup --only embedder`.
"""

import argparse
import json
import time
from collections import defaultdict
from itertools import cycle
from pathlib import Path
from statistics import mean

from benchmarks.extraction import Case, scratch_home, states
from openmem import OpenMem
from openmem.inference.embedder import model_folder
from openmem.models import DAY, Memory
from openmem.settings import load_settings
from tests.transcripts import write

FRESH = Path(__file__).with_name("changes_fresh.jsonl")
HOSTS = {"code": "claude-code", "life": "openclaw"}


def memories_of(case: Case, embedder: Path | None) -> tuple[list[Memory], list[Memory]]:
    """Return the memories that state the old fact, and all that are live in the end."""
    with scratch_home("builtin", None) as (_, project):
        settings = load_settings(embedder="auto" if embedder else "off")
        if embedder:
            model_folder(settings).parent.mkdir(parents=True, exist_ok=True)
            model_folder(settings).symlink_to(embedder)
        first, _ = [
            write(HOSTS[case["setting"]], project.parent, list(zip(cycle(("owner", "assistant")), case[name])), start)
            for name, start in (("first", time.time() - 12 * DAY), ("later", time.time() - 5 * DAY))
        ]
        with OpenMem(settings=settings) as memory:
            memory.compress(force=True, no_wipe=True)
            stored = memory.list(limit=100, history=True)
    old = [each for each in stored if each.session_id == first.session and states(each.content, case["old"])]
    return old, [each for each in stored if each.is_live]


def score(cases: list[Case], embedder: Path | None) -> dict[str, float]:
    """`stale`, `stale_without_doubt` and `lost` count only the cases whose old fact was `stored`."""
    figures = defaultdict(list)
    for case in cases:
        old, live = memories_of(case, embedder)
        stays, must_stay = [memory for memory in old if memory.is_live], case["verdict"] == "both"
        has_new = not case["new"] or any(states(memory.content, case["new"]) for memory in live)
        figures["stored"].append(bool(old))
        figures["right"].append(bool(old) and bool(stays) == must_stay and has_new)
        if old and must_stay:
            figures["lost"].append(not stays)
        elif old:
            figures["stale"].append(bool(stays))
            figures["stale_without_doubt"].append(any(not memory.doubt for memory in stays))
    return {name: round(mean(values), 3) for name, values in sorted(figures.items())}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=FRESH)
    parser.add_argument("--semantic", action="store_true")
    options = parser.parse_args()
    cases = list(map(json.loads, options.file.read_bytes().splitlines()))
    print(json.dumps(score(cases, model_folder(load_settings()) if options.semantic else None)))
