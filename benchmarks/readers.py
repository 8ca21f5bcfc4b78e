"""Time each host's reader beside the bare loop, which decodes every record of the same history into Python objects.

    python -m benchmarks.readers [--sessions N] [HOST ...]

Times are CPU seconds, the least of several runs. One command in ten fails.
"""

import argparse
import os
import random
import sqlite3
import tempfile
import time
from contextlib import closing

import msgspec
import zstandard

from openmem.hosts.registry import READERS, find_sources
from openmem.settings import load_settings
from tests.transcripts import BUILDERS, START, write

EXCHANGES = 30
REPEATS = 7
WORDS = ("the", "build", "runs", "each", "test", "with", "a", "fresh", "database", "and", "reports", "src/app.py:12")
QUERIES = {
    "openclaw-sqlite": "SELECT coalesce(event_json, event_zstd) FROM transcript_events",
    "opencode": "SELECT data FROM message UNION ALL SELECT data FROM part",
}


def conversation(dice):
    def lines(count):
        return "\n".join(" ".join(dice.choices(WORDS, k=12)) for _ in range(count))

    for _ in range(EXCHANGES):
        yield lines(2)
        for _ in range(2):
            yield "ran", f"make test-{dice.randrange(999)}"
            yield ("error", f"{lines(50)}\nError: {lines(9)}") if dice.random() < 0.1 else ("output", lines(60))
        yield from [("edited", "src/app.py"), ("output", lines(20)), ("assistant", lines(8))]


def records(host, paths):
    for path in paths:
        if host in QUERIES:
            with closing(sqlite3.connect(path)) as database:
                for (data,) in database.execute(QUERIES[host]):
                    yield zstandard.decompress(data) if isinstance(data, bytes) else data
        else:
            with open(path, "rb") as file:
                yield from file


def timed(work):
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(host, sessions):
    dice = random.Random(1)
    chats = [write(host, os.environ["HOME"], conversation(dice), START + number * 9999) for number in range(sessions)]
    paths, settings = {chat.path for chat in chats}, load_settings()
    sources = list(find_sources(settings))
    megabytes = sum(map(len, records(host, paths))) / 1e6
    bare = timed(lambda: [msgspec.json.decode(record) and None for record in records(host, paths)])
    reading = timed(lambda: [list(READERS[source.host].read(source, None, settings)) for source in sources])
    listing = timed(lambda: list(find_sources(settings)))
    cells = (f"{megabytes:.1f}", f"{bare:.3f}", f"{reading:.3f}", f"{reading / bare:.1f}×", f"{listing * 1000:.1f}")
    print(f"| {host} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hosts", nargs="*", default=list(BUILDERS))
    parser.add_argument("--sessions", type=int, default=20)
    options = parser.parse_args()
    print("| Host | MB | Bare loop, s | Reader, s | Ratio | Listing, ms |\n|---|---|---|---|---|---|")
    for host in options.hosts:
        with tempfile.TemporaryDirectory() as home:
            os.environ.clear()  # No variable may lead a reader to real transcripts.
            os.environ["HOME"] = home
            measure(host, options.sessions)


if __name__ == "__main__":
    main()
