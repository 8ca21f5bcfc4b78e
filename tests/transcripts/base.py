"""What every host's builder shares."""

import json
import os
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

START = 1_790_000_000
STEP = 10
RESULTS = ("output", "error")


def iso(moment):
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def todos(text, words="content", name="todos"):
    return {name: [{words: text, "status": "pending"}]}


class Transcript:
    """`path` and `session` name it; `ids` has the id of each record that a turn made, and `last` the latest."""

    def __init__(self, home, start=START, session=None, folder=None, **options):
        self.home, self.now, self.options = Path(home), int(start), options
        self.session = session or str(uuid.uuid4())
        self.folder = str(folder or self.home / "app")
        self.ids, self.parents, self.last = [], [], None
        self.code, self.output = None, ""
        self.begin()

    def append(self, turns, start=None, **extra):
        """Add turns. `extra` goes into the records of the owner's turns; for OpenClaw, into their messages."""
        self.now = self.now if start is None else int(start)
        turns = [("owner", turn) if isinstance(turn, str) else turn for turn in turns]
        for number, (kind, text) in enumerate(turns, 1):
            # Some hosts write a command and how it ended in one record.
            self.code, self.output = next(
                ((int(after == "error"), out) for after, out in turns[number : number + 1] if after in RESULTS),
                (None, ""),
            )
            self.ids.append(str(uuid.uuid4()))
            self.parents.append(self.last)
            self.add(self.record(kind, text, self.ids[-1], extra if kind == "owner" else {}))
            self.last = self.ids[-1]
            self.now += STEP
        return self

    def add(self, *records):
        """Append records as they are; bytes go in without a line end."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            for record in records:
                file.write(record if isinstance(record, bytes) else json.dumps(record).encode() + b"\n")
        os.utime(self.path, (self.now, self.now))
        return self


class Database:
    def run(self, statement, *values):
        with closing(sqlite3.connect(self.path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            return database.execute(statement, values).fetchall()
