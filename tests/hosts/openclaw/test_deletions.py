import json

import pytest
import zstandard

from openmem.hosts.registry import find_sources
from openmem.models import DAY
from tests.transcripts import START, iso, write


def delete(chat, days_later, schema=23):
    """Do what the host does, whether the person or its own upkeep asked."""
    at = START + days_later * DAY
    if chat.path.suffix == ".jsonl":
        chat.path.rename(f"{chat.path}.deleted.{iso(at).replace(':', '-')}")
        return
    events = "\n".join(event for (event,) in chat.run("SELECT event_json FROM transcript_events"))
    chat.run(f"PRAGMA user_version = {schema}")
    chat.run("DELETE FROM session_windows WHERE session_id = ?", chat.session)
    chat.run(
        "CREATE TABLE session_transcript_archives AS SELECT ? session_id, ? session_key, 'deleted' reason,"
        " 'zstd' encoding, ? archive_blob, ? created_at",
        *(chat.session, chat.key, zstandard.compress(events.encode()), at * 1000),
    )


def listed(settings):
    return [(source.path, source.part, source.session, source.is_deleted) for source in find_sources(settings)]


@pytest.mark.parametrize(
    ("host", "schema", "days", "upkeep", "is_the_persons"),
    [
        ("openclaw", None, 2, {}, True),
        ("openclaw", None, 31, {}, False),
        ("openclaw", None, 31, {"pruneAfter": "90d"}, True),
        ("openclaw", None, 2, {"pruneAfter": "36h"}, False),
        ("openclaw", None, 2, {"pruneAfter": "a while"}, False),
        ("openclaw", None, 2, {"maxDiskBytes": 100}, False),
        ("openclaw-sqlite", 23, 400, {}, True),
        ("openclaw-sqlite", 23, 2, {"maxDiskBytes": "1kb"}, False),
        ("openclaw-sqlite", 19, 2, {}, True),
        ("openclaw-sqlite", 19, 31, {}, False),
    ],
)
def test_a_deletion_is_the_persons_only_if_the_host_had_no_reason(
    host, schema, days, upkeep, is_the_persons, home, settings
):
    chat = write(host, home, ["Hi."])
    (home / ".openclaw/openclaw.json").write_text(json.dumps({"session": {"maintenance": upkeep}}))
    ((path, part, _, _),) = listed(settings)
    delete(chat, days, schema)
    assert listed(settings) == [(path, part, chat.session, True)] * is_the_persons


def test_files_that_went_together_or_to_make_room_are_not_the_persons_deletions(home, settings):
    chats = [write("openclaw", home, ["Hi."]) for _ in range(4)]
    delete(chats[0], 1)
    delete(chats[1], 1)
    assert not any(source.is_deleted for source in find_sources(settings))
    delete(chats[2], 2)
    (home / ".openclaw/openclaw.json").write_text('{"session": {"maintenance": {"maxEntries": 1}}}')
    assert not any(source.is_deleted for source in find_sources(settings))


def test_a_new_session_under_a_deleted_ones_id_stands(home, settings):
    delete(write("openclaw", home, ["Old."], session="notes"), 1)
    write("openclaw", home, ["New."], session="notes")
    assert [is_deleted for *_, is_deleted in listed(settings)] == [False]
