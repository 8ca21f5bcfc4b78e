import subprocess
from pathlib import Path

import pytest

from openmem.api import OpenMem
from openmem.settings import load_settings


def run_git(*arguments):
    identity = ["-c", "user.name=Teammate", "-c", "user.email=teammate@example.com"]
    return subprocess.run(["git", *identity, *map(str, arguments)], check=True, capture_output=True).stdout.decode(
        errors="replace"
    )


class Remote:
    """A bare repository, and a person who changes it with plain git."""

    def __init__(self, folder):
        self.url = str(folder)
        self.work = Path(f"{folder}-work")
        run_git("init", "--quiet", "--bare", "--template=", "--initial-branch=main", folder)

    def git(self, *arguments):
        return run_git("-C", self.url, *arguments)

    def files(self, folder="memories/"):
        names = self.git("ls-tree", "-r", "--name-only", "main", folder).split()
        return {name: self.git("show", f"main:{name}") for name in names}

    def everything(self):
        """Every object that was ever pushed."""
        return self.git("cat-file", "--batch-all-objects", "--batch")

    def commit(self, files, rewrite=False):
        """Write files. None removes one, and a path makes it a link."""
        if not self.work.exists():
            run_git("init", "--quiet", "--template=", "--initial-branch=main", self.work)
        if self.git("branch"):
            run_git("-C", self.work, "pull", "--quiet", self.url, "main")
        for name, content in files.items():
            path = self.work / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            elif content is not None:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        run_git("-C", self.work, "add", "--all")
        run_git("-C", self.work, "commit", "--quiet", "--allow-empty", "-m", "By hand", *["--amend"] * rewrite)
        run_git("-C", self.work, "push", "--quiet", "--force", self.url, "main")


class Machine(OpenMem):
    def sync(self):
        (result,) = self.spaces.sync()
        assert result.failure is None
        return result

    def new(self, text, **details):
        return self.add(text, **details).memory

    def share(self, text, **details):
        return self.spaces.share([self.new(text, **details).id])[0]

    def live(self):
        return sorted(memory.content for memory in self.list(limit=1000))

    def find(self, words):
        (memory,) = [memory for memory in self.matching() if words in memory.content]
        return memory

    def bytes_on_disk(self):
        return b"".join(path.read_bytes() for path in self.settings.folder.rglob("*") if path.is_file())


@pytest.fixture
def git():
    return run_git


@pytest.fixture
def make_remote(tmp_path):
    return lambda name: Remote(tmp_path / f"{name}.git")


@pytest.fixture
def remote(make_remote):
    return make_remote("team")


@pytest.fixture
def machine(tmp_path):
    """Make another person's or machine's memory, which has joined `remote` if one is given."""
    made = []

    def make(remote=None, **kind):
        made.append(Machine(settings=load_settings(db=tmp_path / f"machine{len(made)}/openmem.db", embedder="off")))
        made[-1]._store.db.execute("PRAGMA synchronous = OFF")
        if remote:
            made[-1].spaces.add("team", remote.url, **kind)
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def write(home):
    def write_file(name, text):
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file
