"""A scratch home in a network namespace that has only loopback, where the mock servers listen."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

from tests.e2e import mock_servers
from tests.e2e.programs import NODE, npm_install
from tests.install.fake_programs import write_fake_programs

URL = f"http://127.0.0.1:{mock_servers.PORT}"


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s."
        time.sleep(0.2)
    return result


class Sandbox:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "the 100% home"
        self.project = self.home / "billing"
        for made in (self.project, folder / "tmp"):
            made.mkdir(parents=True)
        # These come first on PATH, so that setup cannot reach the machine's own schedulers.
        write_fake_programs(folder / "bin", "crontab", "systemctl")
        self.path = [folder / "bin", npm_install(NODE), "/usr/bin", "/bin", "/usr/sbin", "/sbin"]
        self.variables = {
            "HOME": str(self.home),
            "TMPDIR": str(folder / "tmp"),
            "NO_COLOR": "1",
            "OPENMEM_EMBEDDER": "off",
            "OPENMEM_EXTRACT_HEADLESS": "true",  # The tests type through `claude -p` and `codex exec`.
        }
        self.processes = []
        serve = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", sys.executable, mock_servers.__file__, folder]
        self.holder = self._start(["unshare", "--map-root-user", "--net", "--mount", *serve], "mock.log")
        wait_for((folder / "listening").exists)
        self.run("git", "init", "-q")

    @property
    def environment(self):
        return self.variables | {"PATH": os.pathsep.join(map(str, self.path))}

    def inside(self, command):
        enter = ["nsenter", f"--target={self.holder.pid}", "--user", "--net", "--mount", "--preserve-credentials"]
        return [*enter, "env", f"--chdir={self.project}", *command]

    def run(self, *command, check=True, text=""):
        done = subprocess.run(
            self.inside(command), env=self.environment, input=text, capture_output=True, text=True, timeout=400
        )
        assert not (check and done.returncode), f"{command} exited {done.returncode}:\n{done.stdout}\n{done.stderr}"
        return done

    def start(self, *command, log):
        return self._start(self.inside(command), log)

    def _start(self, command, log):
        with open(self.folder / log, "wb") as file:
            process = subprocess.Popen(
                command, env=self.environment, stdin=subprocess.DEVNULL, stdout=file, stderr=file, process_group=0
            )
        self.processes.append(process)
        return process

    def stop(self, process):
        self.processes.remove(process)
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, ending)
                process.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes[::-1]:
            self.stop(process)

    def openmem(self, *arguments, check=True):
        return self.run(sys.executable, "-m", "openmem", *arguments, check=check).stdout

    def memories(self):
        return [json.loads(line) for line in self.openmem("export", "--format", "json").splitlines()]

    def stored(self, query):
        """Return the first column of a query on OpenMem's database."""
        with closing(sqlite3.connect(self.home / ".local/share/openmem/openmem.db")) as db:
            return [row[0] for row in db.execute(query)]

    def recorded(self, name="requests.jsonl"):
        return mock_servers.lines(self.folder / name)

    def requests_during(self, action):
        """Return all the text that reached the model while `action` ran."""
        seen = len(self.recorded())
        action()
        requests = self.recorded()[seen:]
        assert requests, "The host did not call the model."
        return "\n".join(mock_servers.strings(requests))

    def write(self, name, text):
        path = Path(self.home, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path
