"""A small history, and the check that a run which met a fault lost none of it."""

import os
import shutil
import sys

from openmem import OpenMem
from openmem.host_names import REDUCIBLE_HOSTS
from openmem.models import DAY
from openmem.settings import load_settings
from tests.disk import snapshot
from tests.transcripts import START, write


class History:
    def __init__(self, home):
        self.home = home
        noise = ("output", "".join(f"{number * 7919 % 10007} " for number in range(9000)))
        self.chats = [
            write("openclaw", home, ["I live in Porto.", "I'm allergic to peanuts.", noise]),
            write("codex", home, ["I live in Ghent now.", noise], START + DAY),
        ]
        self.chats[0].path.with_suffix(".trajectory.jsonl").write_text('{"trace": 1}\n' * 100)
        for host in ("openclaw", "codex"):
            write(host, home, ["Hello"], START + 5 * DAY)
        self.pristine = shutil.copytree(home, home.with_name("pristine"))
        self.originals = self.transcripts()
        self.compress()
        self.undisturbed = self.state()
        assert len(self.undisturbed["archives"]) == 3
        self.reset()

    def reset(self):
        for folder in self.home.iterdir():
            shutil.rmtree(folder)
        shutil.copytree(self.pristine, self.home, dirs_exist_ok=True)

    def open(self):
        return OpenMem(settings=load_settings(reduce=REDUCIBLE_HOSTS))

    def compress(self):
        with self.open() as mem:
            return mem.compress()

    def transcripts(self):
        return snapshot(self.home / ".openclaw") | snapshot(self.home / ".codex")

    def state(self):
        with self.open() as mem:
            memories = sorted(
                (m.content, m.importance, m.is_live, len(mem.get(m.id).evidence)) for m in mem.list(99, history=True)
            )
            return {
                "faults": mem._store.check(),
                "memories": memories,
                "turns": mem._store.turns.count(),
                "archives": sorted(archive.path for archive in mem._store.archives.in_state("reduced")),
                "transcripts": {path.name for path in self.transcripts()},
                "our files": len([path for path in (self.home / ".local").rglob("*") if path.is_file()]),
                "cache": (mem.settings.folder / "openmem-cache.json").read_text().count('"content"'),
            }

    def assert_nothing_was_lost(self):
        """The next run ends where an undisturbed one does, and every byte comes back."""
        assert self.compress().failures == []
        for name, value in self.state().items():
            assert value == self.undisturbed[name]
        with self.open() as mem:
            for chat in self.chats:
                mem.sessions.restore(mem.sessions.named(chat.session))
        assert self.transcripts() == self.originals
        self.reset()

    def fork_job(self, profile=None):
        if process := os.fork():
            return process
        try:
            sys.setprofile(profile)
            self.compress()
        finally:
            os._exit(0)
