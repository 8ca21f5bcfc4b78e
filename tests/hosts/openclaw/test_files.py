import json
import os
import subprocess
from pathlib import Path

import pytest

from openmem.hosts.registry import READERS
from tests.hosts.reading import read, reduction, source_of
from tests.transcripts import write


@pytest.fixture
def chat(home):
    return write("openclaw", home, ["Hi.", ("assistant", "Hello.")], session="s1")


@pytest.fixture
def lock(chat):
    return Path(f"{chat.path}.lock")


def locking(chat, settings):
    return READERS["openclaw"].locked(source_of(chat, settings))


def test_the_stub_is_the_header_with_one_more_key_and_takes_its_traces_along(chat, settings):
    own = ["s1.checkpoint.a.jsonl", "s1.trajectory-path.json", "s1.trajectory.jsonl"]
    for name in [*own, "s10.trajectory.jsonl"]:
        chat.path.with_name(name).touch()
    stub, companions = reduction(chat, settings)
    stub = json.loads(stub)
    assert stub.pop("openmem") and stub == json.loads(chat.path.read_text().splitlines()[0])
    assert [path.name for path in companions] == own


def test_a_transcript_without_a_header_stays(chat, settings):
    chat.path.write_bytes(chat.path.read_bytes().partition(b"\n")[2])
    assert read(chat, settings).texts == ["Hi.", "Hello."]
    assert reduction(chat, settings) is None


def test_a_reset_archive_is_read(chat, settings):
    chat.path = chat.path.rename(f"{chat.path}.reset.2026-01-01T00-00-00.000Z")
    assert (read(chat, settings).header.session, source_of(chat, settings).is_deleted) == ("s1", False)


def test_the_lock_is_held_in_the_hosts_form_and_released(chat, lock, settings):
    with locking(chat, settings) as is_free:
        assert is_free and json.loads(lock.read_text())["pid"] == os.getpid()
    assert list(lock.parent.iterdir()) == [chat.path]


@pytest.mark.parametrize("content", [json.dumps({"pid": os.getpid()}), ""], ids=["held", "being written"])
def test_the_hosts_lock_is_respected(content, chat, lock, settings):
    lock.write_text(content)
    with locking(chat, settings) as is_free:
        assert not is_free
    assert lock.read_text() == content


def test_a_dead_process_holds_no_lock(chat, lock, settings):
    with subprocess.Popen(["true"]) as process:
        lock.write_text(json.dumps({"pid": process.pid}))
    with locking(chat, settings) as is_free:
        assert is_free


def test_a_lock_that_the_host_took_over_is_left_to_it(chat, lock, settings):
    with locking(chat, settings):
        lock.unlink()
        lock.write_text("the host's")
    assert lock.read_text() == "the host's"


def test_a_last_message_waits_for_its_sender_while_the_turn_runs(chat, lock, settings):
    lock.write_text(json.dumps({"pid": os.getpid()}))
    waiting = read(chat.append(["Whose?"], content=[{"type": "text", "text": "Whose?"}]), settings)
    assert (waiting.texts, waiting.end.is_whole) == (["Hi.", "Hello."], False)
    assert "Whose?" in read(chat.append([("assistant", "Yours.")]), settings, waiting).texts


def test_a_damaged_header_never_becomes_a_stub(chat, settings):
    chat.path.write_bytes(chat.path.read_bytes().replace(b'"id": "s1"', b'"id": []'))
    assert read(chat, settings).end.corrupt_lines == 1
    assert reduction(chat, settings) is None
