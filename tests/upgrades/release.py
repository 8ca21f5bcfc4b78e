"""The first release: its code, out of git, and a home that it wrote.

`python -m tests.upgrades.release` writes the home again.
"""

import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from tests.install.fake_programs import write_fake_programs
from tests.sharing import run_git
from tests.transcripts import START, write

COMMIT = "0cfbff7"
PACKED = Path(__file__).with_name("home.tar.xz")
HOME, PYTHON = "/home/ann", "/opt/openmem/bin/python"  # What the packed files name in the place of the real ones.
DAY = 86400


def check_out(folder):
    packed = subprocess.run(
        ["git", "archive", COMMIT, "openmem"], cwd=PACKED.parents[2], capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder


class Person:
    """Someone who runs the `openmem` in the folder `code`, at home and with none of this machine's programs but git."""

    def __init__(self, code, home):
        self.code, self.home = code, home
        self.programs = home.with_name(f"{home.name}-bin")
        home.mkdir(exist_ok=True)
        write_fake_programs(self.programs, "crontab")
        (self.programs / "git").symlink_to(shutil.which("git"))

    def run(self, *words):
        variables = {"HOME": self.home, "PATH": self.programs, "PYTHONPATH": self.code, "TZ": "UTC"}
        command = [sys.executable, "-m", "openmem", *map(str, words)]
        done = subprocess.run(command, env=variables, cwd=self.home, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def records(self, *words):
        return [json.loads(line) for line in self.run(*words).splitlines()]

    def find(self, words):
        (memory,) = [memory for memory in self.records("export") if words in memory["content"]]
        return memory


def unpack(home):
    with tarfile.open(PACKED) as archive:
        archive.extractall(home, filter="data")
    _relocate(home, {HOME: str(home), PYTHON: sys.executable})


def _relocate(home, moves):
    for path in (path for path in home.rglob("*") if path.is_file()):
        data, status = path.read_bytes(), path.stat()
        for old, new in (move for move in moves.items() if move[0].encode() in data):
            if data.startswith(b"SQLite"):
                _replace_in_database(path, old, new)
            else:
                path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def _replace_in_database(path, old, new):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        # Moving the home is no change that a space should hear of.
        links = db.execute("SELECT name FROM sqlite_master WHERE name = 'space_files'").fetchall()
        waiting = db.execute("SELECT changes, space, path FROM space_files").fetchall() if links else []
        columns = """SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c
            WHERE t.type = 'table' AND c.type = 'TEXT'"""
        for table, column in db.execute(columns).fetchall():
            db.execute(f"UPDATE {table} SET {column} = replace({column}, ?1, ?2) WHERE instr({column}, ?1)", [old, new])
        for link in waiting:
            db.execute("UPDATE space_files SET changes = ? WHERE space = ? AND path = ?", link)
        db.execute("VACUUM")


def _live_a_while(ann):
    home = ann.home
    (home / ".config/openmem").mkdir(parents=True)
    (home / ".config/openmem/config.toml").write_text(
        '# Mine.\nextractor = "heuristic"\nembedder = "off"\nbootstrap_limit = 9\nexclude = ["~/clients"]\n'
    )
    for folder in ("pottery", ".codex", ".gemini"):
        (home / folder).mkdir()
    chat = write("openclaw", home, ["I'm allergic to hazelnuts.", ("assistant", "Noted."), "I live in Tromsø."])
    chat.path.write_text(chat.path.read_text().replace(str(home), HOME))  # No path inside an archive can be changed.
    shutil.copy(chat.path, home / "archived.txt")
    write("openclaw", home, ["I live in Bergen now.", "Remember that my kiln is a Rohde."], START + 2 * DAY)
    work = ["Always run the glaze tests with nox in this repo.", ("ran", "nox"), ("assistant", "All glazes pass.")]
    coding = write("claude-code", home, work, START + DAY, folder=home / "pottery")
    coding.path.parent.rename(coding.path.parent.with_name("-home-ann-pottery"))
    for name in ("mirror", "team"):
        run_git("init", "--quiet", "--bare", "--template=", "--initial-branch=main", home / f"{name}.git")
    ann.run("setup", "--yes", "--only=scheduler", "--only=claude-code", "--only=codex", "--only=gemini-cli")
    ann.run("space", "add", "mine", home / "mirror.git", "--mirror")
    ann.run("space", "add", "team", home / "team.git")
    ann.run("add", "Answer me in short sentences", "--category=preference", "--importance=0.9", "--tag=style")
    ann.run("add", "The shop's database listens on port 5433", "--project", home / "pottery")
    ann.run("add", r"Templates hide notes in <!-- comments --> under C:\_drafts")
    ann.run("add", "The spare key is under the heron")
    ann.run("compress", "--force")
    ann.run("update", ann.find("5433")["id"], "The shop's database listens on port 6000")
    ann.run("share", ann.find("6000")["id"], "--space=team")
    ann.run("delete", ann.find("heron")["id"], "--yes")
    ann.run("compress", "--force")
    (home / "export.json").write_text(ann.run("export"))
    (home / "export.md").write_text(ann.run("export", "--format=md"))
    shutil.copy(ann.programs / "crontab.table", home / "crontab.txt")


def _anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        ann = Person(check_out(Path(scratch, "code")), Path(scratch, "ann").resolve())
        _live_a_while(ann)
        _relocate(ann.home, {str(ann.programs): "/usr/bin", str(ann.home): HOME, sys.executable: PYTHON})
        with tarfile.open(PACKED, "w:xz") as packed:
            packed.add(ann.home, ".", filter=_anonymous)
