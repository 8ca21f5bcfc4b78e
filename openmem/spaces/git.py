"""Git, kept from prompting or hanging. A repository is read as objects and never checked out, so nothing in it runs."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from openmem.errors import OpenMemError
from openmem.spaces.logins import without_login
from openmem.text.lines import one_line

TIMEOUT_SECONDS = 120
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_ALLOW_PROTOCOL": "file:ssh:https:http:git",
    "LC_ALL": "C",
}
# Git's other variables would point it at another repository, as they do inside a hook.
_KEPT = ("GIT_SSH", "GIT_SSL", "GIT_PROXY", "GIT_CONFIG_", "GIT_EXEC_PATH")


class GitFailed(OpenMemError):
    pass


class Entry(NamedTuple):
    blob: str
    size: int
    is_plain: bool  # Neither a symbolic link nor a submodule.


class Tip(NamedTuple):
    branch: str | None  # Both are None in an empty repository.
    commit: str | None


def git(*arguments: str | Path, feed: bytes = b"") -> bytes:
    kept = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name.startswith(_KEPT)}
    command = ["git", "-c", f"core.hooksPath={os.devnull}", "-c", "gc.auto=0", *map(str, arguments)]
    pipe = subprocess.PIPE
    try:
        # In a session of its own it has no terminal, so ssh cannot ask for a passphrase either.
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, cwd="/", env=kept | _UNATTENDED, start_new_session=True
        )
    except FileNotFoundError:
        raise GitFailed("git is not installed, or not on the PATH") from None
    with process:
        try:
            output, errors = process.communicate(feed, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise GitFailed(f"git gave no answer in {TIMEOUT_SECONDS:g} seconds") from None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise GitFailed(_cause(errors.decode(errors="replace")))
    return output


def _cause(errors: str) -> str:
    # What a server prints may quote the files that it refused.
    own = (line for line in errors.splitlines() if line.strip() and not line.startswith(("remote:", "To ", "warning")))
    return one_line(without_login(next(own, "git failed"))).removeprefix("fatal: ").rstrip(".")[:200]


def config(key: str, folder: str = "/") -> str:
    with suppress(GitFailed):
        return git("-C", folder, "config", "--get", key).decode(errors="replace").strip()
    return ""


def find_tip(url: str) -> Tip:
    """Ask the remote for its default branch, without fetching anything."""
    listing = git("ls-remote", "--symref", "--", url, "HEAD", "refs/heads/*").decode(errors="replace")
    heads = {name: commit for commit, name in re.findall(r"(?m)^(\w+)\trefs/heads/(.+)$", listing)}
    choices = [*re.findall(r"(?m)^ref: refs/heads/(.+)\tHEAD$", listing), "main", "master", *sorted(heads)]
    return next((Tip(name, heads[name]) for name in choices if name in heads), Tip(None, None))


class Clone:
    """The newest commit of a remote."""

    def __init__(self, folder: Path, url: str, branch: str | None) -> None:
        self.folder = folder
        self.url = url
        options = ["--quiet", "--bare", "--no-local", "--depth=1", "--no-tags", "--template=", "--origin=origin"]
        git("clone", *options, *([f"--branch={branch}"] if branch else []), "--", url, folder)
        self.ref = self._git("symbolic-ref", "HEAD").decode(errors="replace").strip()
        self.head = self._head()

    def entries(self, *folders: str) -> dict[str, Entry]:
        listing = self._git("ls-tree", "-r", "-l", "-z", self.head, "--", *folders) if self.head else b""
        rows = re.findall(r"(\d+) \w+ (\w+) +(\d*)-?\t([^\0]*)\0", listing.decode(errors="replace"))
        return {path: Entry(blob, int(size or 0), mode.startswith("100")) for mode, blob, size, path in rows}

    def read(self, entries: dict[str, Entry]) -> dict[str, bytes]:
        wanted = "".join(f"{entry.blob}\n" for entry in entries.values())
        stream = self._git("cat-file", "--batch", feed=wanted.encode()) if entries else b""
        contents, end = {}, -1
        for path, entry in entries.items():
            start = stream.index(b"\n", end + 1) + 1
            end = start + entry.size
            contents[path] = stream[start:end]
        return contents

    def descends_from(self, commit: str | None) -> bool:
        """Whether the history still holds this commit. Only this question fetches the history."""
        if not (commit and self.head):
            return False
        if (self.folder / "shallow").exists():
            self._git("fetch", "--quiet", "--no-tags", "--unshallow", "--", self.url, self.ref)
        return commit.encode() in self._git("rev-list", self.head).split()

    def push(self, files: dict[str, bytes | None], message: str) -> None:
        """Commit these files, removing those that are None, and push unless the remote has moved on."""
        # Left to itself, git would make up an identity from the login and the machine's name.
        name, email = (re.sub(r"[<>\n]", "", config(f"user.{part}")) for part in ("name", "email"))
        author = f"{name or 'OpenMem'} <{email or 'openmem@localhost'}> {int(time.time())} +0000"
        script = [f"commit {self.ref}\ncommitter {author}\n".encode(), _data(f"{message}\n".encode())]
        script += [f"from {self.head}\n".encode()] if self.head else []
        for path, content in files.items():
            quoted = '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", path)).encode()
            script.append(
                b"D %b\n" % quoted if content is None else b"M 100644 inline %b\n%b" % (quoted, _data(content))
            )
        self._git("fast-import", "--quiet", feed=b"".join(script))
        self._git("push", "--quiet", "--", self.url, f"{self.ref}:{self.ref}")
        self.head = self._head()

    def _head(self) -> str | None:
        return self._git("for-each-ref", "--format=%(objectname)", self.ref).decode().strip() or None

    def _git(self, *arguments: str, feed: bytes = b"") -> bytes:
        return git(f"--git-dir={self.folder}", *arguments, feed=feed)


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)


@contextmanager
def cloned(folder: Path, url: str, branch: str | None) -> Iterator[Clone]:
    """Clone for the length of a block. Between syncs no copy is left that could keep a deleted text."""
    folder.mkdir(mode=0o700)
    try:
        yield Clone(folder, url, branch)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
