"""The job under random kills, on a full or read-only disk, and on huge input."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from openmem import OpenMem
from openmem.models import DAY
from tests.faults import History
from tests.transcripts import START, write
from tests.upgrades.release import unpack

pytestmark = [pytest.mark.e2e, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]
MEGABYTE = 1 << 20


def test_two_hundred_kills_at_random_moments_lose_nothing(home):
    history, chance, kills = History(home), random.Random(1), 0
    start = time.perf_counter()
    os.waitpid(history.fork_job(), 0)
    whole_run = time.perf_counter() - start
    history.reset()

    while kills < 200:
        job = history.fork_job()
        time.sleep(chance.uniform(0, whole_run))
        os.kill(job, signal.SIGKILL)
        kills += os.waitpid(job, 0)[1] == signal.SIGKILL
        history.assert_nothing_was_lost()


def compress_after(script, *arguments):
    """Run the job after `script`, in a mount namespace that ends with it."""
    shell = f'job() {{ "{sys.executable}" -m openmem compress; }}; set -e; {script}'
    env = os.environ | {"OPENMEM_REDUCE": "openclaw,codex"}
    done = subprocess.run(
        ["unshare", "-rm", "sh", "-c", shell, "sh", *map(str, arguments)], env=env, capture_output=True, text=True
    )
    assert done.returncode in (0, 1)
    assert "Traceback" not in done.stderr
    assert bool(done.stderr) == bool(done.returncode)
    return done


@pytest.mark.parametrize("folder", [".local", ".openclaw", ".codex"])
def test_a_disk_that_fills_at_any_point_loses_nothing(home, tmp_path, folder):
    history, complaints = History(home), []
    script = """mkdir -p "$1"; cp -a "$1" "$2"; mount -t tmpfs -o size=2m,mode=700 none "$1"
        cp -a "$2/." "$1"; rm -r "$2"
        fallocate -l $(( ($(df -k --output=avail "$1" | tail -1) - $3) * 1024 )) "$1/filler"
        status=0; job || status=1; rm "$1/filler"; cp -a "$1" "$2"; exit $status"""

    for free_kilobytes in range(0, 2000, 16):
        done = compress_after(script, home / folder, tmp_path / "after", free_kilobytes)
        shutil.rmtree(home / folder)
        (tmp_path / "after").rename(home / folder)
        history.assert_nothing_was_lost()
        if not done.returncode:
            break
        complaints.append(done.stderr)

    assert complaints
    assert all("space" in complaint for complaint in complaints)
    assert done.returncode == 0


@pytest.mark.parametrize("folder", [".local", ".local/share/openmem/archive", ".openclaw", ".codex"])
def test_a_read_only_folder_loses_nothing(home, folder):
    history = History(home)

    done = compress_after('mkdir -p "$1"; mount --bind "$1" "$1"; mount -o remount,ro,bind "$1"; job', home / folder)

    assert "Read-only" in done.stderr
    history.assert_nothing_was_lost()


@pytest.mark.parametrize("is_current", [True, False])
def test_memories_in_a_read_only_folder_are_listed_and_exported_and_a_change_is_refused(home, run, is_current):
    unpack(home)
    if is_current:
        run("list")
    verbs = "list", "export", "search kiln", "recall kiln", "space list", "add Oboe"
    script = "; ".join(f'"$2" -m openmem {verb}' for verb in verbs)

    done = compress_after(
        f'mount --bind "$1" "$1"; mount -o remount,ro,bind "$1"; {script}', home / ".local", sys.executable
    )

    assert (done.stdout.count("Rohde") >= 4, "team" in done.stdout) == (True, True)
    assert (done.stderr.count("\n"), "read-only" in done.stderr) == (1, True)


def test_a_huge_line_and_a_transcript_of_gigabytes_go_through_in_little_memory(home):
    chat = write("openclaw", home, ["I'm allergic to peanuts. \ud83d \0"])
    head, tail = json.dumps(chat.record("output", "@", "huge", {})).encode().split(b"@")
    chat.add(head, *[b"x" * MEGABYTE] * 150, tail + b"\n")
    for number in range(2200):
        chat.append([f"Show me part {number}.", ("output", f"{number} " * 250_000)])
    chat.append(["I prefer green tea over coffee."])
    write("openclaw", home, ["Hello"], START + 30 * DAY)
    size, checksum = chat.path.stat().st_size, subprocess.check_output(["cksum", chat.path])
    capped = ["prlimit", f"--data={300 * MEGABYTE}", sys.executable, "-m", "openmem"]

    subprocess.run([*capped, "compress"], check=True)

    assert (size > 2e9, chat.path.stat().st_size < 1000) == (True, True)
    with OpenMem() as mem:
        assert len(mem.search("peanuts")) == len(mem.search("tea")) == 1
    subprocess.run([*capped, "sessions", "restore", chat.session], check=True)
    assert subprocess.check_output(["cksum", chat.path]) == checksum
    chat.path.unlink()
