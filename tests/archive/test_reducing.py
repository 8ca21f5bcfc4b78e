import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as limits
from hypothesis import strategies as st

from openmem import OpenMemError
from openmem.archive import reducing
from openmem.archive.copies import open_archive, write_archive
from openmem.host_names import REDUCIBLE_HOSTS
from openmem.job.report import Options
from openmem.job.runner import run_job
from openmem.job.state import Job
from openmem.models import DAY, HOUR
from tests.disk import snapshot
from tests.transcripts import START, write

TURNS = ["I'm allergic to peanuts.", ("assistant", "Noted."), ("output", "a long listing\n" * 500)]
LATE = "I prefer green tea over coffee."


def old_chat(mem, home, host="openclaw", **options):
    mem.settings = mem.settings._replace(reduce=REDUCIBLE_HOSTS)
    chat = write(host, home, TURNS, **options)
    write(host, home, ["Hello"], START + 30 * DAY)
    return chat


def job(mem, days, **options):
    return run_job(Job(mem._store, mem.settings, Options(**options), now=int(START + days * DAY)))


def restore(mem, chat):
    return mem.sessions.restore(mem.sessions.named(chat.session[:8]))


def appended(chat, text, days):
    size = chat.path.stat().st_size
    return chat.append([text], START + days * DAY).path.read_bytes()[size:]


def test_a_transcript_of_a_project_that_was_excluded_after_reading_stays(mem, home):
    chat = old_chat(mem, home, "claude-code")
    job(mem, 40, no_wipe=True)
    mem.config.set("reduce", "claude-code"), mem.exclude(chat.folder)
    mem.refresh()
    assert (mem.settings.reduce, job(mem, 40).reduced) == (("claude-code",), [])


def test_by_default_only_openclaw_transcripts_shrink(mem, home):
    chats = {
        host: [write(host, home, TURNS, START + n * DAY) for n in range(2)]
        for host in (*REDUCIBLE_HOSTS, "openclaw-sqlite")
    }

    assert mem.compress(force=True, no_wipe=True).reduced == []
    assert str(chats["openclaw"][0].path) in (reduced := mem.compress().reduced)
    assert all("/.openclaw/agents/main/sessions/" in path for path in reduced)


@pytest.mark.parametrize("host", REDUCIBLE_HOSTS)
def test_restore_gives_back_the_same_bytes_for_good(mem, home, host):
    chat = old_chat(mem, home, host)
    chat.path.chmod(0o640)
    before = snapshot(chat.path.parent)

    assert mem.compress().bytes_saved > 5000
    assert not chat.path.exists() if host == "codex" else chat.path.read_bytes().count(b"\n") == 1
    assert mem.compress().turns_stored == 0
    assert [turn.text for turn in mem.sessions.read(mem.sessions.named(chat.session))] == [TURNS[0], "Noted."]

    assert restore(mem, chat) == [chat.path]
    assert (restore(mem, chat), mem.compress(force=True).reduced) == ([], [])
    assert (snapshot(chat.path.parent), chat.path.stat().st_mode & 0o777) == (before, 0o640)


@pytest.mark.parametrize("host", ["openclaw", "claude-code", "gemini-cli"])
def test_restore_keeps_the_turns_added_to_each_stub(mem, home, host, monkeypatch):
    chat = old_chat(mem, home, host)
    whole = chat.path.read_bytes()
    job(mem, 40, no_wipe=True)  # Read before the clock goes back, which would put its turns in the future.
    for days, text in ((2, LATE), (4, "I live in Porto.")):
        monkeypatch.setattr("time.time", lambda days=days: START + (days - 0.5) * DAY)
        assert job(mem, 40).reduced == [str(chat.path)]
        whole += appended(chat, text, days)
    job(mem, 40, no_wipe=True)

    restore(mem, chat)

    assert chat.path.read_bytes() == whole
    job(mem, 40)
    assert len(mem.list()) == 3


def test_restore_follows_a_stub_that_the_host_renamed_and_replaces_one_that_it_deleted(mem, home):
    chat = old_chat(mem, home)
    trajectory = chat.path.with_suffix(".trajectory.jsonl")
    trajectory.write_text('{"trace": 1}\n' * 100)
    before = chat.path.read_bytes()
    mem.compress()
    assert not trajectory.exists()
    trajectory.write_text('{"trace": 2}\n')
    renamed = chat.path.rename(f"{chat.path}.reset.2027-01-01T04-00-00.000Z")

    restore(mem, chat)

    assert (renamed.read_bytes(), chat.path.exists()) == (before, False)
    assert trajectory.read_text() == '{"trace": 1}\n' * 100 + '{"trace": 2}\n'
    renamed.unlink()
    restore(mem, chat)
    assert chat.path.read_bytes() == before


def test_force_lifts_no_condition_for_reducing(mem, home):
    group = write("openclaw", home, TURNS, key="telegram:group:-1")
    torn = write("openclaw", home, TURNS).add(b'{"type": "mess')
    locked = write("openclaw", home, TURNS)
    locked.path.with_suffix(".jsonl.lock").write_text(f'{{"pid": {os.getpid()}}}')
    recent = write("openclaw", home, TURNS, START + 10 * DAY - 23 * HOUR)
    latest = write("openclaw", home, TURNS, START + 10 * DAY - HOUR)
    opened = write("openclaw", home, TURNS)

    with (
        open(opened.path, "ab") as file,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=-1, stdout=file) as host,
    ):
        file.close()
        assert job(mem, 10, force=True).reduced == []
        host.stdin.write(b"\n")

    assert set(job(mem, 20).reduced) == {str(recent.path), str(opened.path)}
    assert all(b"peanuts" in chat.path.read_bytes() for chat in (group, torn, locked, latest))


@pytest.mark.parametrize("host", ["openclaw", "codex"])
@pytest.mark.parametrize("step", ["write_archive", "replacing"])
def test_a_turn_appended_while_reducing_is_kept(mem, home, monkeypatch, host, step):
    chat = old_chat(mem, home, host)
    real, whole = getattr(reducing, step), chat.path.read_bytes()

    def append_first(*arguments):
        nonlocal whole
        whole += appended(chat, LATE, 20)
        return real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(reducing, step, append_first)
        job(mem, 40)
    job(mem, 40)

    assert len(mem.list()) == 2
    restore(mem, chat)
    assert chat.path.read_bytes() == whole
    assert not list(chat.path.parent.glob(".*"))


def test_an_archive_that_does_not_read_back_stops_the_swap(mem, home, monkeypatch):
    chat = old_chat(mem, home)
    before = chat.path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr("openmem.archive.copies.open_archive", lambda file: open(os.devnull, "rb"))  # noqa: SIM115
        assert "damaged" in mem.compress().failures[0]

    assert chat.path.read_bytes() == before
    assert mem.compress().reduced == [str(chat.path)]


def test_a_damaged_archive_is_not_restored(mem, home):
    chat = old_chat(mem, home)
    mem.compress()
    (archive,) = (mem.settings.folder / "archive").rglob("*.zst")
    archive.write_bytes(archive.read_bytes()[:-20])
    stub = chat.path.read_bytes()

    with pytest.raises(OpenMemError, match="damaged"):
        restore(mem, chat)
    assert chat.path.read_bytes() == stub


@limits(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(), st.sampled_from([1, 3, 100_000]))
def test_any_bytes_come_back_from_an_archive(tmp_path, data, times):
    original, archive = tmp_path / "original", tmp_path / "a/b/c" / os.urandom(8).hex()
    original.write_bytes(data * times)

    size, _ = write_archive(original, archive)

    with open_archive(archive) as unpacked:
        assert (size, unpacked.read()) == (len(data) * times, data * times)


def test_each_openclaw_agent_keeps_its_latest_session(mem, home):
    write("openclaw", home, TURNS)
    write("openclaw", home, TURNS, START + DAY, agent="family")
    assert mem.compress().reduced == []
