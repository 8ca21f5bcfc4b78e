import pytest

from openmem.errors import Unreadable
from openmem.hosts.opencode.database import open_database
from openmem.hosts.registry import find_sources
from tests.hosts.reading import read, source_of
from tests.transcripts import START, write

REPLY = ("assistant", "Fine.")


def test_injected_parts_summaries_and_subagents_are_no_turns(home, settings):
    chat = write("opencode", home, ["Hi."]).append(["Injected."], synthetic=True)
    chat.add({"role": "assistant", "summary": True, "parts": [{"type": "text", "text": "The user likes tea."}]})
    write("opencode", home, ["Count."], parent=chat.session)
    assert read(chat, settings).texts == ["Hi."]
    assert len(list(find_sources(settings))) == 1


def test_a_reply_that_is_still_being_written_waits(home, settings):
    chat = write("opencode", home, ["Hi."])
    chat.add({"id": "r", "role": "assistant", "parts": [{"type": "text", "text": "Fi", "time": {"start": 1}}]})
    first, version = read(chat, settings), source_of(chat, settings).version
    chat.run("""UPDATE part SET data = '{"type":"text","text":"Fine.","time":{"end":2}}' WHERE message_id = 'r'""")
    chat.run("UPDATE message SET time_updated = time_updated + 1 WHERE id = 'r'")
    assert source_of(chat, settings).version != version
    assert (first.texts, read(chat, settings, first).texts) == (["Hi."], ["Hi.", "Fine."])


def test_a_fork_gives_only_what_was_said_in_it(home, settings):
    fork = write("opencode", home, [], START + 600).append(["Copied.", REPLY], START).append(["New."], START + 700)
    assert read(fork, settings).texts == ["New."]


def test_the_quotes_around_a_scripted_prompt_go(home, settings):
    assert read(write("opencode", home, ['"Say \\"hi\\"."'], headless=True), settings).texts == ['Say "hi".']


def test_credentials_cannot_be_read_and_the_database_stays_as_it_is(home, settings):
    chat = write("opencode", home, ["Hi."])
    chat.run("CREATE TABLE credential (value)")
    before = chat.path.read_bytes()
    with pytest.raises(Unreadable, match="prohibited"), open_database(str(chat.path)) as database:
        database.execute("SELECT value FROM credential")
    assert read(chat, settings).texts == ["Hi."]
    assert chat.path.read_bytes() == before


def test_a_session_in_a_newer_table_is_unreadable_rather_than_empty(home, settings):
    chat = write("opencode", home, [])
    chat.run("CREATE TABLE session_message AS SELECT ? session_id, 'user' type", chat.session)
    with pytest.raises(Unreadable, match="update OpenMem"):
        read(chat, settings)
