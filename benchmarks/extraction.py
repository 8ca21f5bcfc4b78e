"""Score an extractor on labelled conversations.

python benchmarks/extraction.py [--misses] [--extractor ollama] [FILE]

The default file is model-written and model-labelled, and for measuring only: never tune on it. Each line has `id`,
`turns`, `keep` (items to find), `may` (items that are not junk) and `never` (words that no memory may hold). A memory
states an item when it holds every part of it, in one of the forms between "|". Only memories that stay live are scored.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import mean
from typing import Any

from openmem.extraction.base import Dialogue
from openmem.extraction.choose import choose_extractor
from openmem.models import Turn
from openmem.settings import load_settings
from openmem.text.redaction import redact

FRESH = Path(__file__).with_name("extraction_fresh.jsonl")
Case = dict[str, Any]


def read_cases(path: Path) -> list[Case]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def stretch_of(case: Case) -> Dialogue:
    spoken, now = [turn for turn in case["turns"] if turn["role"] != "tool"], int(time.time())
    return Dialogue([Turn("owner" if t["role"] == "user" else "assistant", redact(t["text"]), now) for t in spoken], [])


def states(memory: str, item: list[str]) -> bool:
    return all(any(option in memory.lower() for option in part.split("|")) for part in item)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=FRESH)
    parser.add_argument("--extractor", default="heuristic")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    extractor = choose_extractor(load_settings(extractor=options.extractor))

    found, wanted, noisy, forbidden = [], [], [], 0
    lengths: list[float] = []
    for case in read_cases(options.file):
        drafts = extractor.extract(stretch_of(case))
        memories = [draft.content for draft in drafts if all(other.corrects != draft.quote for other in drafts)]
        missed = [item for item in case["keep"] if not any(states(memory, item) for memory in memories)]
        allowed = case["keep"] + case.get("may", [])
        junk = [memory for memory in memories if not any(states(memory, item) for item in allowed)]
        forbidden += sum(word in memory.lower() for word in case.get("never", []) for memory in memories)
        found += [item not in missed for item in case["keep"]]
        wanted += [memory not in junk for memory in memories]
        noisy += [] if case["keep"] else [bool(junk)]
        lengths += map(len, memories)
        if options.misses and (missed or junk):
            print(f"{case['id']}: missed {missed}, junk {junk}")

    shares = {"recall": found, "precision": wanted, "noisy_empty_sessions": noisy}
    counts = {"forbidden": forbidden, "items": len(found), "memories": len(wanted), "empty_sessions": len(noisy)}
    rounded = {name: round(mean(values or [0]), 3) for name, values in shares.items()}
    rounded["mean_chars"] = round(mean(lengths or [0]), 3)
    print(json.dumps(rounded | counts | dict(getattr(extractor, "tally", {}))))


if __name__ == "__main__":
    main()
