"""Score the reconciling verdicts on labelled pairs, or count merges among statements that should all stay.

python benchmarks/pairs.py [--semantic] [--misses] [FILE ...]
python benchmarks/pairs.py [--semantic] [--misses] --crowd FILE

A file of pairs is JSON lines with `old`, `new` and `verdict`, or is laid out like those in pairs_data/.
A crowd is a text file with one statement a line. `--semantic` needs `openmem setup --only embedder`.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable
from itertools import permutations
from pathlib import Path

from openmem.memories.verdict.judge import judge

Pair = tuple[str, str, str]
Similarity = Callable[[str, str], float | None]


def read_pairs(path: Path) -> list[Pair]:
    lines = path.read_text(encoding="utf-8").splitlines()
    if path.suffix == ".jsonl":
        return [(row["old"], row["new"], row["verdict"]) for row in map(json.loads, lines)]
    pairs, label = [], ""
    for line in lines:
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            earlier, later = line.split(" | ")
            pairs.append((earlier, later, label))
    return pairs


def similarities(texts: list[str], semantic: bool) -> Similarity:
    if not semantic:
        return lambda first, second: None
    import numpy

    from openmem.inference.embedder import load_embedder
    from openmem.settings import load_settings

    if not (embedder := load_embedder(load_settings())):
        raise SystemExit("There is no embedder; run `openmem setup --only embedder`.")
    vectors, row = numpy.array(embedder.embed(texts)), {text: number for number, text in enumerate(texts)}
    cosines = vectors @ vectors.T
    return lambda first, second: float(cosines[row[first], row[second]])


def score(path: Path, semantic: bool, misses: bool) -> dict[str, float]:
    """`right`: exactly the right memories stay live. `lost`: one that should stay does not."""
    pairs = read_pairs(path)
    similarity = similarities([text for pair in pairs for text in pair[:2]], semantic)
    counts, totals = Counter[str](), Counter(label for _, _, label in pairs)
    for earlier, later, label in pairs:
        verdict = judge(earlier, later, similarity(earlier, later))
        is_right = (verdict or "distinct") == label or (verdict, label) == ("supersedes", "duplicate")
        is_lost = not is_right and verdict in ("duplicate", "supersedes")
        counts.update({"right": is_right, "lost": is_lost, "close_calls": verdict is None, label: is_right})
        if misses and (verdict or "distinct") != label:
            print("LOST" if is_lost else "left", label, verdict, similarity(earlier, later), earlier, "|", later)
    return {"pairs": len(pairs)} | {
        name: round(count / totals.get(name, len(pairs)), 3) for name, count in counts.items()
    }


def crowd(path: Path, semantic: bool, misses: bool) -> dict[str, float]:
    texts = sorted(set(path.read_text(encoding="utf-8").splitlines()))
    similarity, counts, started = similarities(texts, semantic), Counter[str](), time.process_time()
    for earlier, later in permutations(texts, 2):
        verdict = judge(earlier, later, similarity(earlier, later))
        counts[verdict or "close_calls"] += 1
        if misses and verdict in ("duplicate", "supersedes"):
            print(verdict, earlier, "|", later)
    microseconds = (time.process_time() - started) / counts.total() * 1e6
    return {"statements": len(texts), **counts, "microseconds_a_pair": round(microseconds, 1)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    for flag in ("--semantic", "--misses", "--crowd"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    for file in options.files or sorted(Path(__file__).with_name("pairs_data").glob("*.txt")):
        print(file.name, json.dumps((crowd if options.crowd else score)(file, options.semantic, options.misses)))
