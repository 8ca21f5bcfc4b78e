"""Add both memories of each labelled pair, and score which stay live.

python benchmarks/pairs.py [--semantic] [--misses] [FILE ...]

A file is laid out like those in pairs_data/. `--semantic` needs `openmem setup --only embedder`.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from openmem import OpenMem
from openmem.inference.embedder import model_folder
from openmem.settings import load_settings


def read_pairs(path: Path) -> Iterator[tuple[str, str, str]]:
    label = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            earlier, later = line.split(" | ")
            yield earlier, later, label


def score(memory: OpenMem, path: Path, misses: bool) -> dict[str, float]:
    """`right`: exactly the right memories stay live. `lost`: one that should stay does not."""
    figures: dict[str, list[float]] = defaultdict(list)
    for number, (earlier, later, label) in enumerate(read_pairs(path)):
        project = f"{path.stem}-{number}"
        memory.add(earlier, project=project)
        started = time.process_time()
        outcome = memory.add(later, project=project)
        figures["milliseconds"].append(1000 * (time.process_time() - started))
        found = "duplicate" if outcome.action == "duplicate" else "supersedes" if outcome.replaced else "distinct"
        is_right = found == label or (found, label) == ("supersedes", "duplicate")
        is_lost = not is_right and found != "distinct"
        for name, value in (
            ("right", is_right),
            ("lost", is_lost),
            ("doubted", bool(outcome.doubted)),
            (label, is_right),
        ):
            figures[name].append(value)
        if misses and not is_right:
            print("LOST" if is_lost else "left", label, found, earlier, "|", later)
    return {"pairs": len(figures["right"])} | {name: round(mean(values), 3) for name, values in figures.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    for flag in ("--semantic", "--misses"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    for file in options.files or sorted(Path(__file__).with_name("pairs_data").glob("*.txt")):
        with TemporaryDirectory() as folder:
            settings = load_settings(db=Path(folder, "openmem.db"), embedder="auto" if options.semantic else "off")
            model_folder(settings).symlink_to(model_folder(load_settings()))
            with OpenMem(settings=settings) as memory:
                print(file.name, json.dumps(score(memory, file, options.misses)))
