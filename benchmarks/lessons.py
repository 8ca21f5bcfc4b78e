"""How many planted errors get their own fix when they are pasted again, with other paths and line numbers.

python benchmarks/lessons.py [development|fresh]

A case is a command, its output, the agent's words (`> `) and a phrase of the fix (`= `). Every other case is first met
as a failed command, and the rest as the owner's paste. All are in one project, in Claude Code transcripts.
"""

import json
import os
import random
import sys
import tempfile
from pathlib import Path

from openmem import OpenMem
from openmem.scope import Agent
from openmem.search.lessons import lessons_for

FRAMES = ("{}", "getting this again:\n{}", "```\n{}\n```\nany idea?", "why does this happen?\n\n{}\n\nplease fix")
CHANCE = random.Random(0)


def somewhere(output):
    folders = CHANCE.sample(["home", "srv", "ci", "mara", "lib", "core", "app", "billing", "cart", "views", "jobs"], 4)
    return output.replace("{path}", "/" + "/".join(folders)).replace("{line}", str(CHANCE.randrange(10, 900)))


def tool(name, given, output="", is_error=False):
    call = f"toolu_{CHANCE.random()}"
    yield "assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}]
    yield "user", [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": is_error}]


def messages(command, output, words, is_pasted):
    yield "user", f"this broke:\n{output}" if is_pasted else "Carry on with the next item on the list."
    if not is_pasted:
        yield from tool("Bash", {"command": command}, f"Exit code 1\n{output}", is_error=True)
    yield "assistant", [{"type": "text", "text": "Let me look into that."}]
    yield from tool("Edit", {"file_path": somewhere("{path}")})
    yield from tool("Bash", {"command": command}, "ok")
    yield "assistant", [{"type": "text", "text": words}]


def plant(home, number, said):
    lines = []
    for place, (role, content) in enumerate(said):
        link = {"uuid": f"{number}-{place}", "parentUuid": f"{number}-{place - 1}" if place else None}
        about = {"sessionId": f"s{number}", "cwd": str(home / "shop"), "timestamp": f"2026-01-01T10:{number:02}:00Z"}
        lines.append(json.dumps({"type": role, **link, **about, "message": {"role": role, "content": content}}) + "\n")
    (home / f".claude/projects/shop/s{number}.jsonl").write_text("".join(lines))


def measure(home, name):
    blocks = (Path(__file__).parent / f"lessons_data/{name}.txt").read_text(encoding="utf-8").strip().split("\n\n")
    cases = [
        (first[2:], "\n".join(output), words[2:], fix[2:]) for first, *output, words, fix in map(str.splitlines, blocks)
    ]
    for number, (command, output, words, _) in enumerate(cases):
        plant(home, number, messages(somewhere(command), somewhere(output), words, is_pasted=number % 2))
    right = wrong = 0
    with OpenMem() as memory:
        memory.index()
        for _, output, _, fix in cases:
            prompt = CHANCE.choice(FRAMES).format(somewhere(output))
            lesson, _ = lessons_for(memory._store, memory.settings, Agent(str(home / "shop")).scope(), prompt, set())
            right, wrong = right + (fix in lesson), wrong + bool(lesson and fix not in lesson)
            if fix not in lesson:
                print(f"missed: {prompt!r} {lesson!r}")
    return {"errors": len(cases), "given_their_fix": right, "given_something_else": wrong}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        for made in (".claude/projects/shop", "shop"):
            (home / made).mkdir(parents=True)
        os.environ.clear()
        os.environ["HOME"] = str(home)
        print(json.dumps(measure(home, sys.argv[1] if sys.argv[1:] else "fresh")))
