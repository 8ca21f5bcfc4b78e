import os
import time

from openmem.files import locking
from openmem.hooks.end_of_turn import report_end
from tests.transcripts import write


def test_a_burst_of_turns_starts_one_process_which_stores_them_all(mem, home, monkeypatch):
    mem.init()
    started, spawn = [], os.posix_spawn
    monkeypatch.setattr(os, "posix_spawn", lambda *words, **named: started.append(spawn(*words, **named)))
    said = {"claude-code": "Remember that the kiln fires on Sundays.", "codex": "Remember that our glaze is celadon."}
    chats = {host: write(host, home, [text, ("assistant", "Noted.")], time.time() - 30) for host, text in said.items()}
    write("codex", home, ["Remember that nobody reported this one."])

    for host in [*chats] * 3:
        report_end(mem.settings, host, chats[host].session, str(chats[host].path))

    (process,) = started
    assert os.waitpid(process, 0)[1] == 0
    assert (len(mem.list()), len(mem.search("kiln")), len(mem.search("celadon"))) == (2, 1, 1)
    with locking(mem.settings.folder / "ended", wait=False):
        assert os.listdir(mem.settings.folder / "ended") == []
