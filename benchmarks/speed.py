"""Time OpenMem through every interface, as ratios to baselines of the same run. See references/figures.md."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle
from pathlib import Path

from tests.transcripts import write

ROOT = Path(__file__).resolve().parent.parent
OPENMEM = str(Path(sys.executable).with_name("openmem"))
B = [sys.executable, "-c", "import click, sqlite3, json"]
SIZES = {"small": (10, 100), "year": (1_000, 10_000), "large": (10_000, 100_000)}
REPEATS = 21
CALLS = 200
PROJECT = "/home/user/project3"  # One of the folders that the generated sessions work in.
ERROR = "Exit code 1\nModuleNotFoundError: No module named 'yaml'"
HELLO = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}) + "\n"
scratch_file = partial(tempfile.TemporaryFile, "w+")


class Bench:
    def __init__(self, home, scripts_data):
        self.home = home
        self.figures = {}
        self.questions = cycle([""])
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("OPENMEM_", "XDG_"))}
        self.env.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        self.env |= {"HOME": str(home), "XDG_DATA_HOME": scripts_data, "OPENMEM_DB": str(home / "db/openmem.db")}
        self.env |= {"OPENMEM_EXTRACTOR": "builtin", "OPENMEM_MODEL_MINUTES": "600"}

    def run(self, command, given=""):
        """Return the seconds, the peak megabytes and the output."""
        with scratch_file() as stdin, scratch_file() as stdout, scratch_file() as stderr:
            stdin.write(given)
            stdin.seek(0)
            start = time.perf_counter()
            process = subprocess.Popen(command, env=self.env, cwd=self.home, stdin=stdin, stdout=stdout, stderr=stderr)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - start, status
            if status:
                stderr.seek(0)
                raise SystemExit(f"{command} failed: {stderr.read()}")
            stdout.seek(0)
            return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), stdout.read()

    def baseline(self, *words):
        return self.run([sys.executable, str(ROOT / "benchmarks/baselines.py"), *map(str, words)])

    def long_job(self, label, bare):
        seconds, megabytes, _ = self.run([OPENMEM, "compress"])
        self.figures[label] = f"{seconds / bare:.2f}× ({seconds:.1f} s; {megabytes:.0f} MB)"

    def in_b(self, label, command, given=lambda: ""):
        """Alternate with B, so that both meet the same machine."""
        self.run(command(), given())
        pairs = [(self.run(command(), given())[0], self.run(B)[0]) for _ in range(REPEATS)]
        ours, base = map(statistics.median, zip(*pairs, strict=True))
        self.figures[label] = f"{ours / base:.2f} B ({ours * 1000:.0f} ms)"

    def event(self, name):
        about = {"session_id": os.urandom(8).hex(), "cwd": PROJECT, "source": "startup"}
        return json.dumps(about | {"hook_event_name": name, "prompt": next(self.questions), "error": ERROR})

    def installed_hook(self):
        """Return the command that setup gives Claude Code, in the shell that the host runs it with."""
        self.run([OPENMEM, "setup", "--yes", "--only", "claude-code"])
        hooks = json.loads((self.home / ".claude/settings.json").read_text())["hooks"]
        return ["/bin/sh", "-c", hooks["SessionStart"][0]["hooks"][0]["command"]]

    def commands(self, mode):
        hook = self.installed_hook()
        script = [sys.executable, str(ROOT / "scripts/mem.py")]
        self.in_b(f"Idle hourly run, {mode}", lambda: [OPENMEM, "compress"])
        self.in_b(f"Session-start hook, {mode}", lambda: hook, lambda: self.event("SessionStart"))
        self.in_b(f"Prompt hook, {mode}", lambda: hook, lambda: self.event("UserPromptSubmit"))
        for verb in ("search", "recall", "add"):
            self.in_b(f"`{verb}`, {mode}", lambda verb=verb: [OPENMEM, verb, self.text_for(verb)])
        if mode == "words":  # The embedder has no part in these.
            for verb in ("list", "recent", "projects", "config"):
                self.in_b(f"`{verb}`", lambda verb=verb: [OPENMEM, verb])
            self.in_b("`search` through scripts/", lambda: [*script, "search", self.text_for("search")])
            self.in_b("Failed-command hook", lambda: hook, lambda: self.event("PostToolUseFailure"))
            self.in_b("MCP server, start to first answer", lambda: [OPENMEM, "mcp"], lambda: HELLO)
        self.hand_over(mode, hook)

    def hand_over(self, mode, hook):
        """Time the end-of-turn hook, and how long it is until another agent is told what was said."""
        hooks, waits = [], []
        for number in range(5):
            word = f"{mode}{number}x"
            said = [f"Remember that the {word} cluster is off limits.", ("assistant", "Noted.")]
            chat = write("claude-code", self.home, said, time.time() - 30, folder=PROJECT)
            ended = {"hook_event_name": "Stop", "session_id": chat.session, "transcript_path": str(chat.path)}
            start = time.perf_counter()
            hooks.append(self.run(hook, json.dumps(ended | {"cwd": PROJECT}))[0])
            while word not in self.run([OPENMEM, "list", "--order=recent", "--project", PROJECT])[2]:
                if time.perf_counter() - start > 60:
                    raise SystemExit("The end of a turn brought no memory")
                time.sleep(0.1)
            waits.append(time.perf_counter() - start)
            time.sleep(2)
        base = statistics.median(self.run(B)[0] for _ in hooks)
        ours = statistics.median(hooks)
        self.figures[f"End-of-turn hook, {mode}"] = f"{ours / base:.2f} B ({ours * 1000:.0f} ms)"
        self.figures[f"From there to a stored memory, {mode}"] = f"{statistics.median(waits):.1f} s"

    def text_for(self, verb):
        question = next(self.questions)
        return f"Note {random.randrange(10**6)}: {question.replace('?', '.')}" if verb == "add" else question

    def mcp(self, mode):
        pipe = subprocess.PIPE
        with subprocess.Popen([OPENMEM, "mcp"], env=self.env, cwd=self.home, stdin=pipe, stdout=pipe) as server:

            def send(**message):
                server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
                server.stdin.flush()

            def ask(method, **params):
                start = time.perf_counter()
                send(id=1, method=method, params=params)
                if (reply := json.loads(server.stdout.readline()))["result"].get("isError"):
                    raise SystemExit(reply)
                return 1000 * (time.perf_counter() - start)

            ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "b", "version": "1"})
            send(method="notifications/initialized")
            for verb in ("search", "recall", "add"):
                calls = [
                    {"content": self.text_for(verb)}
                    if verb == "add"
                    else {"query": self.text_for(verb), "project": "*"}
                    for _ in range(CALLS + 3)
                ]
                times = [ask("tools/call", name=f"memory_{verb}", arguments=arguments) for arguments in calls][3:]
                slowest = statistics.quantiles(times, n=100)[-1]
                self.figures[f"MCP {verb}, {mode}: median; p99"] = f"{statistics.median(times):.1f}; {slowest:.0f} ms"

    def measure(self, generator, sessions, memories, with_embedder):
        seed = random.randrange(10**6)
        program = [generator] if generator else ["-m", "benchmarks.history"]
        arguments = [self.home, f"--sessions={sessions}", f"--seed={seed}"]
        subprocess.run([sys.executable, *program, *arguments], cwd=ROOT, check=True)
        os.sync()
        bare = min(self.baseline("decode_into_fts", self.home, self.home / f"bare{n}.db")[0] for n in range(2))
        self.long_job("First run, words (× a bare loop into FTS5)", bare)
        self.questions = cycle(self.baseline("top_up", memories)[2].splitlines())
        self.commands("words")
        self.mcp("words")
        if with_embedder:
            self.baseline("fetch_embedder")
            seconds, _, step = self.baseline("embed_stored", self.env["OPENMEM_DB"])
            self.long_job("Embedding (× the bare model)", seconds * int(step))
            self.commands("embedder")
            self.mcp("embedder")
        return self.figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES), help="large needs 10 GB of disk")
    parser.add_argument("--words-only", action="store_true")
    parser.add_argument("--generator", type=Path, help="a script to use in place of benchmarks/history.py")
    options = parser.parse_args()
    columns = {}
    with tempfile.TemporaryDirectory() as scripts_data:
        for sessions, memories in map(SIZES.get, options.sizes):
            with tempfile.TemporaryDirectory() as home:
                figures = Bench(Path(home), scripts_data).measure(
                    options.generator, sessions, memories, not options.words_only
                )
            columns[f"{sessions:,} sessions, {memories:,} memories"] = figures
    print("| |", " | ".join(columns), "|\n|---|" + "---|" * len(columns))
    for label in figures:
        print(f"| {label} |", " | ".join(column[label] for column in columns.values()), "|")


if __name__ == "__main__":
    main()
