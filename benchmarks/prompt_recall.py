"""How often recall on each prompt gives the right memory, and how often it speaks up for nothing.

python benchmarks/prompt_recall.py [--semantic] [--data ../shared/data]
"""

import argparse
import gzip
import json
import tempfile
from pathlib import Path
from statistics import mean

from openmem import OpenMem
from openmem.inference.embedder import download_embedder
from openmem.scope import Scope
from openmem.search.prompt import recall_for_prompt
from openmem.settings import Settings


def real_prompts(data: Path) -> list[str]:
    prompts = []
    for path in sorted((data / "pi").glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            messages = [json.loads(line).get("message", {}) for line in lines]
        typed = [message["content"] for message in messages if message.get("role") == "user"]
        prompts += [" ".join(part.get("text", "") for part in parts) for parts in typed]
    return prompts


def measure(memory: OpenMem, data: Path) -> dict[str, float]:
    cases = list(map(json.loads, (data / "cases/search.jsonl").read_text(encoding="utf-8").splitlines()))
    ids = [memory.add(case["memory"], reconcile=False).memory.id for case in cases]

    def given(prompt: str) -> list[int]:
        return recall_for_prompt(memory._store, memory.settings, Scope(), prompt, set()).memory_ids

    questions = [
        (own, given(case["query"])) for own, case in zip(ids, cases, strict=True) if case["kind"] == "question"
    ]
    prompts = real_prompts(data)
    return {
        "questions": len(questions),
        "right": mean(own in found for own, found in questions),
        "memories_a_question": mean(len(found) for _, found in questions),
        "real_prompts": len(prompts),
        "given_anything": mean(bool(given(prompt)) for prompt in prompts),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--semantic", action="store_true", help="download and use the default embedder")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared/data")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(Path(folder, "openmem.db"), Path(folder, "config.toml"))
        if options.semantic:
            download_embedder(settings)
        figures = measure(OpenMem(settings=settings), options.data)
        print(json.dumps({name: round(value, 3) for name, value in figures.items()}))
