import json
import os
import signal
import subprocess
import sys
from collections import Counter

import pytest

from tests.faults import History

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
WRITER = """
import sys
from openmem import OpenMem
sys.stdin.read()
for number in range(10):
    with OpenMem() as memory:
        memory.add(f"Parcel {sys.argv[1]}-{number} has arrived", reconcile=False)
        assert memory.search("parcel")
"""


@pytest.mark.parametrize("after", ["fsync", "link", "replace", "unlink", "commit"])
def test_a_kill_after_each_durable_step_loses_nothing(home, after):
    history, kills = History(home), 0
    while os.waitpid(history.fork_job(killer(after, kills)), 0)[1] == signal.SIGKILL:
        history.assert_nothing_was_lost()
        kills += 1
    assert kills >= 3


def killer(step, skipped):
    """Return a profile function that kills its process right after a system call or a commit."""
    calls = Counter()

    def profile(frame, event, function):
        is_commit = event == "return" and frame.f_code.co_name == "transaction"
        name = (
            "commit"
            if is_commit
            else function.__name__
            if event == "c_return" and function.__module__ == "posix"
            else None
        )
        calls[name] += 1
        if calls[step] > skipped:
            os.kill(os.getpid(), signal.SIGKILL)

    return profile


def test_two_jobs_eight_writers_and_hooks_start_on_a_database_that_does_not_exist(home):
    history = History(home)
    command = [sys.executable, "-m", "openmem"]
    env = os.environ | {"OPENMEM_REDUCE": "openclaw,codex"}
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(home)})
    commands = [[sys.executable, "-c", WRITER, str(number)] for number in range(8)]
    commands += [[*command, "compress"]] * 2 + [[*command, "hook", "codex"]] * 4
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    processes = [subprocess.Popen(words, env=env, text=True, **pipes) for words in commands]
    for words, process in zip(commands, processes, strict=True):
        process.stdin.write(event if "hook" in words else "")
        process.stdin.close()

    assert [(process.stderr.read(), process.wait()) for process in processes] == [("", 0)] * len(commands)
    with history.open() as mem:
        parcels = mem.matching("parcel")
        assert len({memory.content for memory in parcels}) == len(parcels) == 80
        mem.delete(*(memory.id for memory in parcels))
    assert history.state()["memories"] == history.undisturbed["memories"]
    assert history.state()["archives"] == history.undisturbed["archives"]


def test_search_and_hooks_do_not_wait_for_a_writer(mem):
    mem.add("Plays the oboe")
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": "."})
    with mem._store.transaction():
        for words in (["search", "oboe"], ["hook", "claude-code"]):
            done = subprocess.run(
                [sys.executable, "-m", "openmem", *words], input=event, capture_output=True, text=True, timeout=30
            )
            assert "oboe" in done.stdout
