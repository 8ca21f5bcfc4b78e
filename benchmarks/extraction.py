"""Score extraction on labelled conversations, through the real job in scratch homes.

python -m benchmarks.extraction [FILE] [--extractor NAME | --reader FOLDER | --conversation FOLDER] [--show]

The default file is model-written and model-labelled, and some vetoes were written after reading it. Each line has `id`,
`turns`, `keep` (items to find), `may` (items that are not junk), `never` (words that no memory may hold) and perhaps
`project`. A memory states an item when it holds every part of it, in one of the forms between "|".

--reader and --conversation measure a large model that you run yourself. Each writes what the product would send to
FOLDER/prompts/NAME.txt, and takes the model's answer from FOLDER/answers/NAME.json. So run it, have the prompts
answered, and run it again. --reader stands in for `claude -p` under the extractor `agent`. --conversation plays each
session through the prompt hook, memory_add and the job.
"""

import argparse
import contextlib
import json
import os
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any
from unittest.mock import patch

from openmem import OpenMem, OpenMemError
from openmem.hooks.main import answer_coding_agent
from openmem.mcp.server import INSTRUCTIONS, call, declaration
from openmem.mcp.tools import Add
from openmem.models import DAY, Memory
from tests.transcripts import write

FRESH = Path(__file__).with_name("extraction_fresh.jsonl")
ROLES = {"user": "owner", "assistant": "assistant", "tool": "output"}
STAND_IN = """#!{python}
import hashlib, json, pathlib, sys
folder, question = pathlib.Path({folder!r}), sys.stdin.read()
name = hashlib.sha256(json.dumps(json.loads(question)["conversation"]).encode()).hexdigest()[:10]
(folder / "instructions.txt").write_text(sys.argv[sys.argv.index("--system-prompt") + 1])
(folder / f"prompts/{{name}}.txt").write_text(question)
answer = folder / f"answers/{{name}}.json"
print(answer.read_text() if answer.exists() else '{{"memories": []}}')
"""
PLAY = f"""Each prompt file is a session in which you are the assistant. Lines marked HOOK are what OpenMem added to the
user's message. For each message that has such a line asking for memory_add, decide from what was said up to then which
calls you would make, if any. Answer with one JSON object from the message's number to the calls' arguments, such as
{{"4": [{{"content": "...", ...}}]}}, or {{}}.

The server's instructions: {INSTRUCTIONS}

The tool: {json.dumps(declaration(Add))}
"""

Case = dict[str, Any]


@contextlib.contextmanager
def scratch_home(extractor: str, programs: Path | None) -> Iterator[tuple[OpenMem, Path]]:
    with tempfile.TemporaryDirectory() as home:
        kept = {name: value for name, value in os.environ.items() if name in ("OPENMEM_MODEL", "OLLAMA_HOST")}
        own = {"OPENMEM_EXTRACTOR": extractor, "OPENMEM_EMBEDDER": "off", "OPENMEM_AGENT_CALLS_A_DAY": "9999"}
        path = f"{programs or home}:{os.environ['PATH']}"
        (project := Path(home, "app")).joinpath(".git").mkdir(parents=True)
        variables = kept | own | {"HOME": home, "PATH": path}
        with patch.dict(os.environ, variables, clear=True), contextlib.chdir(project), OpenMem() as memory:
            yield memory, project


def play(memory: OpenMem, project: Path, case: Case, start: float, folder: Path) -> str:
    """Hold a session turn by turn on a clock of our own, and return its id."""
    name, chat = case["id"].replace("/", "-"), write("claude-code", project.parent, [], start)
    answer = folder / f"answers/{name}.json"
    calls = json.loads(answer.read_text()) if answer.exists() else {}
    shown = []
    with patch("time.time", lambda: chat.now):
        for number, turn in enumerate(case["turns"], 1):
            chat.append([(ROLES[turn["role"]], turn["text"])])
            shown.append(f"--- {number} {turn['role'].upper()}\n{turn['text']}")
            if turn["role"] != "user":
                continue
            event = {"hook_event_name": "UserPromptSubmit", "session_id": chat.session, "prompt": turn["text"]}
            added = answer_coding_agent("claude-code", event | {"cwd": str(project)}, memory.settings)
            lines = added.get("hookSpecificOutput", {}).get("additionalContext", "").splitlines()
            if nudges := [line for line in lines if line.startswith("OpenMem:") and "memory_add" in line]:
                shown.append(f"--- HOOK\n{nudges[0]}")
                for arguments in calls.get(str(number), ()):
                    with contextlib.suppress(OpenMemError):
                        call(memory, None, "memory_add", arguments)
            memory.compress(no_wipe=True)
        memory.compress(no_wipe=True)
    (folder / f"prompts/{name}.txt").write_text("\n".join(shown))
    return str(chat.session)


def memories_of(cases: list[Case], options: argparse.Namespace) -> dict[str, list[Memory]]:
    """Run one project's sessions, a day apart, and return what each of them gave or repeated."""
    found, names = defaultdict(list), {}
    with scratch_home("agent" if options.reader else options.extractor, options.reader) as (memory, project):
        memory.init()
        for age, case in enumerate(cases, -len(cases) - 2):
            start = time.time() + age * DAY
            if options.conversation:
                names[play(memory, project, case, start, options.conversation)] = case["id"], start
            else:
                turns = [(ROLES[turn["role"]], turn["text"]) for turn in case["turns"]]
                names[write("claude-code", project.parent, turns, start).session] = case["id"], start
        for failure in memory.compress(force=True, no_wipe=True).failures:
            print(failure, file=sys.stderr)
        for stored in memory.list(limit=10**6, history=True):
            times = [said.said_at for said in memory.get(stored.id).evidence]
            for name, start in names.values():
                if any(start - 1 <= moment < start + DAY / 2 for moment in times):
                    found[name].append(stored)
    return found


def states(memory: str, item: list[str]) -> bool:
    return all(any(option in memory.lower() for option in part.split("|")) for part in item)


def grade(cases: list[Case], found: dict[str, list[str]]) -> dict[str, float]:
    kept, wanted, noisy, forbidden = [], [], [], 0
    for case in cases:
        memories = found.get(case["id"], [])
        are_wanted = [any(states(text, item) for item in case["keep"] + case.get("may", [])) for text in memories]
        kept += [any(states(text, item) for text in memories) for item in case["keep"]]
        wanted += are_wanted
        noisy += [] if case["keep"] else [not all(are_wanted)]
        forbidden += sum(word in text.lower() for word in case.get("never", []) for text in memories)
    shares = {"recall": kept, "precision": wanted, "noisy_empty_sessions": noisy}
    counts = {"forbidden": forbidden, "items": len(kept), "memories": len(wanted)}
    return {name: round(mean(values or [0]), 3) for name, values in shares.items()} | counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=FRESH)
    parser.add_argument("--extractor", default="builtin")
    for name in ("--reader", "--conversation"):
        parser.add_argument(name, type=lambda text: Path(text).absolute(), metavar="FOLDER")
    parser.add_argument("--show", action="store_true", help="print every memory")
    options = parser.parse_args()
    if folder := options.reader or options.conversation:
        for part in ("prompts", "answers"):
            (folder / part).mkdir(parents=True, exist_ok=True)
        (folder / "instructions.txt").write_text(PLAY)
    if options.reader:
        (folder / "claude").write_text(STAND_IN.format(python=sys.executable, folder=str(folder)))
        (folder / "claude").chmod(0o700)

    cases, projects = list(map(json.loads, options.file.read_bytes().splitlines())), defaultdict(list)
    for case in cases:
        projects[case.get("project", case["id"])].append(case)
    found = {name: kept for sessions in projects.values() for name, kept in memories_of(sessions, options).items()}
    for name, memories in found.items() if options.show else ():
        for memory in memories:
            print(name, memory.importance, memory.reach, memory.source, memory.content, sep="\t")
    injected = {name: [m.content for m in memories if not m.is_suggestion] for name, memories in found.items()}
    every = {name: [m.content for m in memories] for name, memories in found.items()}
    print(json.dumps({"injected": grade(cases, injected), "with_suggestions": grade(cases, every)}))


if __name__ == "__main__":
    main()
