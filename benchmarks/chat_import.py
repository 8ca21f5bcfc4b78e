"""Time and peak memory of importing a made-up ChatGPT export: `python benchmarks/chat_import.py [MEGABYTES]`."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

WORDS = ["".join(random.Random(seed).choices("aeioubcdfglmnprst", k=3 + seed % 6)) for seed in range(20_000)]


def conversation(number: int) -> dict[str, Any]:
    """Ten questions, each with a search and an answer. As in real exports, most bytes are nothing that was said."""
    chance, mapping, parent = random.Random(number), {}, None
    for at, (role, length) in enumerate([("user", 30), ("tool", 600), ("assistant", 250)] * 10):
        key = f"{number:08x}-{at:027x}"
        message = {
            "id": key,
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": 1.7e9 + number * 600 + at,
            "content": {"content_type": "text", "parts": [" ".join(chance.choices(WORDS, k=length))]},
            "metadata": {"content_references": [{"url": "https://example.com/page", "title": "A page"}] * 5},
            "recipient": "all",
        }
        mapping[key], parent = {"id": key, "message": message, "parent": parent}, key
    return {"title": f"Chat {number}", "mapping": mapping, "current_node": parent, "id": f"chat-{number}"}


def main(megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        export, number = Path(home, "conversations.json"), 0
        with export.open("w") as file:
            while file.tell() < megabytes * 10**6:
                file.write(("," if number else "[") + json.dumps(conversation(number)))
                number += 1
            file.write("]")
        for label in ("first import", "the same again"):
            started = time.perf_counter()
            process = subprocess.Popen([sys.executable, "-m", "openmem", "import", export], env={"HOME": home})
            usage = os.wait4(process.pid, 0)[2]
            peak = usage.ru_maxrss / (10**6 if sys.platform == "darwin" else 10**3)
            cpu = usage.ru_utime + usage.ru_stime
            print(f"{label}: {time.perf_counter() - started:.1f} s ({cpu:.1f} s of CPU), {peak:.0f} MB at most")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
