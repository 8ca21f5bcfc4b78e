from tests.hosts.reading import read
from tests.transcripts import write


def test_injected_messages_and_the_owners_shell_are_no_turns(home, settings):
    chat = write("pi", home, ["Hi."]).note("custom_message", customType="openmem", content="The user likes tea.")
    for role in ("system", "custom", "bashExecution"):
        chat.note("message", message={"role": role, "content": "The user likes tea."})
    reading = read(chat.note("session_info", name="Greeting"), settings)
    assert (reading.texts, reading.header.title) == (["Hi."], "Greeting")


def test_the_first_format_has_no_ids_and_no_rewinds(home, settings):
    chat = write("pi", home, []).add(*[{"type": "message", "message": {"role": "user", "content": "Yes."}}] * 2)
    reading = read(chat, settings)
    assert (reading.live, len({turn.event_id for turn in reading.turns})) == (["Yes.", "Yes."], 2)
