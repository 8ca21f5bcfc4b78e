"""Print what real sessions would be told: where the work was left, or the lessons that their prompts get.

python benchmarks/recent_work.py {summaries,lessons} SESSIONS.jsonl.gz

Each line of the file is a session with `project` and `turns` of `role` and `text`. The reader judges.
"""

import argparse
import gzip
import json
import random
import tempfile
from itertools import count
from pathlib import Path

from openmem.models import DAY, Session, Turn
from openmem.scope import Filter, Scope
from openmem.search.lessons import lessons_for
from openmem.search.recent import work_in, work_lines
from openmem.settings import Settings
from openmem.storage.store import Store

KEYS = count(1)


def store_chat(store, chat, number):
    at = 1_750_000_000 + number * DAY
    session = store.sessions.save(Session(0, "codex", f"s{number}", chat["project"], None, False, False, at, at))
    turns = [Turn(turn["role"].replace("user", "owner"), turn["text"], at) for turn in chat["turns"]]
    store.turns.add(session, zip(KEYS, turns, strict=False))
    return store.sessions.get(session)


def summaries(store, chats, skip):
    for number, chat in enumerate(random.Random(0).sample(chats, skip + 30)[skip:], 1):
        work = work_in(store, store_chat(store, chat, number), Filter())
        print(f"\n{number}. {chat['project']}", *(work_lines(work, room=1_070)[1:] if work else []), sep="\n")


def lessons(store, settings, chats):
    """Each prompt is tried against all the other sessions of its project, the later ones too."""
    sessions = [store_chat(store, chat, number) for number, chat in enumerate(chats)]
    prompts = [(one, turn.text) for one in sessions for turn in store.turns.of_session(one.id) if turn.role == "owner"]
    given = 0
    for session, prompt in prompts:
        if text := lessons_for(store, settings, Scope((session.project,)), prompt, set(), session.name)[0]:
            given += 1
            print(f"\nPrompt: {prompt[:500]!r}\n{text}")
    print(json.dumps({"prompts": len(prompts), "given_a_lesson": given}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["summaries", "lessons"])
    parser.add_argument("sessions", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="summaries to pass over, for a sample not yet seen")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, gzip.open(options.sessions) as lines:
        settings = Settings(Path(folder, "openmem.db"), Path(folder, "config.toml"))
        store, chats = Store.open(settings.db), list(map(json.loads, lines))
        if options.what == "summaries":
            summaries(store, chats, options.skip)
        else:
            lessons(store, settings, chats)
