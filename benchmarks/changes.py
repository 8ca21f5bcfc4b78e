"""Score changes typed in conversation, through the real job in scratch homes.

python -m benchmarks.changes [FILE] [--semantic] [--together]

The default file is model-written, model-labelled and frozen. A case has two sessions, `first` and `later`, whose turns
alternate between owner and assistant. `old` and `new` hold the key words of each fact, and `verdict` says whether the
later one `replaces` or `ends` the first, or leaves `both` true. `--semantic` needs `openmem setup --only embedder`.
`--together` puts all cases in one store, so that a change has to find its memory among the others.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.extraction import Case, scratch_home, states
from openmem import OpenMem
from openmem.inference.embedder import model_folder
from openmem.models import DAY, Memory
from openmem.settings import load_settings
from tests.transcripts import write

FRESH = Path(__file__).with_name("changes_fresh.jsonl")
HOSTS = {"code": "claude-code", "life": "openclaw"}
APART = 600  # Seconds.


class Result(NamedTuple):
    old: list[Memory]  # Those that stated the old fact before the later session, as they are after it.
    live: list[Memory]
    others_retired: list[Memory]


def results_of(cases: list[Case], embedder: Path | None) -> Iterator[Result]:
    """In one home, read all the first sessions, and then each later one in a run of its own."""
    with scratch_home("builtin", None) as (_, project):
        settings = load_settings(embedder="auto" if embedder else "off")
        if embedder:
            model_folder(settings).parent.mkdir(parents=True, exist_ok=True)
            model_folder(settings).symlink_to(embedder)

        def say(case: Case, name: str, at: float) -> str:
            turns = list(zip(cycle(("owner", "assistant")), case[name]))
            return write(HOSTS[case["setting"]], project.parent, turns, at).session

        def read() -> list[Memory]:
            with OpenMem(settings=settings) as memory:
                memory.compress(force=True, no_wipe=True)
                return memory.list(limit=10 * len(cases), history=True)

        firsts = [say(case, "first", time.time() - 12 * DAY + at * APART) for at, case in enumerate(cases)]
        stored = read()
        for at, (case, first) in enumerate(zip(cases, firsts, strict=True)):
            known = {each.id for each in stored if each.is_live}
            say(case, "later", time.time() - 5 * DAY + at * APART)
            stored = read()
            before = [each for each in stored if each.id in known]
            yield Result(
                [each for each in before if each.session_id == first and states(each.content, case["old"])],
                [each for each in stored if each.is_live],
                [each for each in before if each.session_id != first and not each.is_live],
            )


def score(cases: list[Case], embedder: Path | None, together: bool) -> dict[str, float]:
    """`stale`, `stale_without_doubt` and `lost` count only the cases whose old fact was `stored`."""
    groups = [cases] if together else [[case] for case in cases]
    results = (result for group in groups for result in results_of(group, embedder))
    figures = defaultdict(list)
    for case, (old, live, others_retired) in zip(cases, results, strict=True):
        stays, must_stay = [memory for memory in old if memory.is_live], case["verdict"] == "both"
        has_new = not case["new"] or any(states(memory.content, case["new"]) for memory in live)
        figures["stored"].append(bool(old))
        figures["right"].append(bool(old) and bool(stays) == must_stay and has_new)
        figures["retires_another_case"].append(bool(others_retired))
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
    parser.add_argument("--together", action="store_true")
    options = parser.parse_args()
    cases = list(map(json.loads, options.file.read_bytes().splitlines()))
    print(json.dumps(score(cases, model_folder(load_settings()) if options.semantic else None, options.together)))
