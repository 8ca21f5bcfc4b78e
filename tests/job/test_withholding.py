import time

import pytest

from openmem.models import DAY
from tests.disk import files_holding
from tests.transcripts import START, write

ECHO = ("assistant", "Understood, Zorblat it is.")
AFTER = "Remember that the kiln fires on Sundays."


@pytest.mark.parametrize(
    "said",
    [
        "off the record: I prefer Zorblat",
        "I prefer Zorblat. Keep that off-the-record please",
        "Don't remember this, but I prefer Zorblat",
        "do not save this in your memory: Zorblat",
        "Zorblat。不要记住这个",
        "hello <private>I prefer\nZorblat</private> there",
        "hello <PRIVATE>I prefer Zorblat",
    ],
)
def test_a_turn_and_its_reply_are_withheld_and_the_next_is_kept(mem, home, said):
    write("claude-code", home, [said, ECHO, ("ran", "echo Zorblat"), AFTER])
    mem.compress(force=True)

    assert files_holding(home / ".local", "zorblat") == []
    assert "kiln" in mem.list()[0].content


@pytest.mark.parametrize(
    "said", ["I don't remember this function", "set a record, then log off", "don't save this file"]
)
def test_talk_that_only_sounds_like_it_is_kept(mem, home, said):
    write("claude-code", home, [f"{said} Zorblat"])
    mem.index()
    assert "Zorblat" in mem.recall("Zorblat")


@pytest.mark.parametrize(
    ("request_", "keeps_earlier", "keeps_later"),
    [
        ("off the record for this whole session", False, False),
        ("let's go off the record", True, False),
        ("stop remembering this repo", True, False),
        ("that was off the record", False, True),
    ],
)
def test_a_request_covers_what_it_names_across_readings(mem, home, request_, keeps_earlier, keeps_later):
    chat = write("claude-code", home, ["Remember that I prefer Zorblat.", ECHO])
    mem.compress(force=True)
    for turns in ([request_], [AFTER], ["back on the record", "The glaze is celadon"]):
        chat.append(turns)
        mem.compress(force=True)

    assert bool(files_holding(home / ".local", "zorblat")) == keeps_earlier
    assert bool(files_holding(home / ".local", "kiln")) == keeps_later
    assert "celadon" in mem.recall("celadon")


def test_such_a_transcript_is_never_copied_into_an_archive(mem, home):
    write("openclaw", home, ["off the record: Zorblat", AFTER])
    write("openclaw", home, ["Hello"], START + DAY)
    assert mem.compress(force=True).reduced == []


def test_what_is_said_in_a_pause_is_not_read_after_it(mem, home):
    mem.pause("2h")
    now = time.time()
    write("codex", home, ["Remember that I prefer Zorblat.", ECHO], now + 1)
    write("codex", home, [AFTER], now - 600)
    mem._store.pauses.end(int(now) + 200)

    mem.compress(force=True)

    assert files_holding(home / ".local", "zorblat") == []
    assert len(mem.list()) == 1
