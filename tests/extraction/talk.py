"""Conversations for the tests. A line that starts with "A: " is the assistant's."""

import json
import sys

from openmem.extraction.base import Dialogue
from openmem.extraction.verbatim import Verbatim
from openmem.inference.picker import Pick
from openmem.models import Turn


def stretch(*lines):
    roles = ("assistant" if line.startswith("A: ") else "owner" for line in lines)
    return Dialogue(
        [
            Turn(role, line.removeprefix("A: "), at, id=at)
            for at, (role, line) in enumerate(zip(roles, lines, strict=True), 1)
        ]
    )


class Scripted:
    """A picker that scores a sentence by the first of these words that it holds."""

    def __init__(self, reach="project", **scores):
        self.reach, self.scores = reach, scores

    def score(self, turns):
        return [[self.pick(turn.text[start:end]) for start, end in turn.spans] for turn in turns]

    def pick(self, sentence):
        return Pick(next((keep for word, keep in self.scores.items() if word in sentence), 0), "fact", self.reach)


def drafts(*lines, **scores):
    return Verbatim("builtin", Scripted(**scores)).extract(stretch(*lines))


def memories(*lines, **scores):
    return [draft.content for draft in drafts(*lines, **scores)]


def item(turn, quote, memory=None, **fields):
    """One memory as a reading model gives it."""
    usual = {"kind": "fact", "reach": "project", "sure": True, "replaces": None}
    return {"turn": turn, "quote": quote, "memory": memory or quote} | usual | fields


class FakeProgram:
    """A command on PATH that prints what it is told to, and records its arguments and input."""

    def __init__(self, folder, name):
        self.log, self.reply = folder / f"{name}.log", folder / f"{name}.reply"
        (folder / name).write_text(
            f"""#!{sys.executable}
import json, sys
print(json.dumps([sys.argv[1:], sys.stdin.read()]), file=open({str(self.log)!r}, "a"))
output, status = json.load(open({str(self.reply)!r}))
print(output)
sys.exit(status)"""
        )
        (folder / name).chmod(0o700)
        self.log.touch()
        self.finds()

    def prints(self, output, status=0):
        self.reply.write_text(json.dumps([output, status]))

    def finds(self, *items):
        self.prints(json.dumps({"memories": items}))

    @property
    def calls(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]
