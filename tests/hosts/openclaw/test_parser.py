import json
from contextlib import suppress

import pytest

from openmem.errors import OwnerUnknown, Unreadable
from tests.hosts.reading import read, source_of
from tests.transcripts import sent_by, write

both_stores = pytest.mark.parametrize("host", ["openclaw", "openclaw-sqlite"])
REPLY = ("assistant", "Fine.")


def metadata(sender, **more):
    fields = json.dumps({"chat_id": f"telegram:{sender}", "sender_id": sender, **more}, indent=2)
    return f"Conversation info (untrusted metadata):\n```json\n{fields}\n```\n\n"


def in_envelope(chat, sender, text, flag=False):
    chat.append([text, ("assistant", f"re {text}")], **sent_by(sender, flag))


def in_mirror(chat, sender, text, flag=False):
    chat.append([text, ("assistant", f"re {text}")], __openclaw={"senderIsOwner": flag})
    mirror = {"sourceMessageId": f"telegram-final:agent:main:main:{sender}:7:0"}
    message = {"role": "assistant", "model": "delivery-mirror", "content": "Echo.", "openclawDeliveryMirror": mirror}
    chat.note("message", message=message)


def as_blocks(chat, text):
    return chat.append([text], content=[{"type": "text", "text": text}])


def in_context(chat, sender, text):
    as_blocks(chat, text).note("custom_message", customType="openclaw.runtime-context", content=metadata(sender))
    chat.append([("assistant", f"re {text}")])


def inline(chat, sender, text):
    chat.append(
        [f"[media attached: a.png]\n{metadata(sender)}[Mon 2026-02-02 10:00 UTC] {text}", ("assistant", f"re {text}")]
    )


def in_brackets(chat, sender, text):
    chat.append(
        [f"[Telegram Al id:{sender} +2m 2026-01-30 10:00 UTC] {text}\n[message_id: 5]", ("assistant", f"re {text}")]
    )


every_version = pytest.mark.parametrize("say", [in_envelope, in_mirror, in_context, inline, in_brackets])


def configure(home, text):
    (home / ".openclaw/openclaw.json").write_text(text)


@every_version
@pytest.mark.parametrize("named_in", ["settings", "config"])
def test_a_chat_waits_until_the_owner_is_named_and_then_gives_only_their_words(say, named_in, home, settings):
    chat = write("openclaw", home, [])
    for sender, text in [("22", "guest"), ("11", "mine"), ("22", "guest again")]:
        say(chat, sender, text)
    with pytest.raises(OwnerUnknown, match="owners"):
        read(chat, settings)
    version = source_of(chat, settings).version
    if named_in == "settings":
        settings = settings._replace(owners=("telegram:11",))
    else:
        configure(home, "{commands: {ownerAllowFrom: [11]}, /* JSON5 */}")
    assert source_of(chat, settings).version != version
    assert read(chat, settings).texts == ["mine", "re mine"]


@every_version
def test_another_senders_words_never_pass_wherever_the_cursor_falls(say, home, settings):
    settings = settings._replace(owners=("11",))
    chat = write("openclaw", home, [])
    for sender, text in [("11", "mine"), ("22", "guest"), ("11", "mine too")]:
        say(chat, sender, text)
    lines, reading, texts = chat.path.read_bytes().splitlines(keepends=True), None, {}
    chat.path.unlink()
    for line in lines:
        with suppress(OwnerUnknown):
            reading = read(chat.add(line), settings, reading)
            texts |= dict.fromkeys(reading.texts)
    assert list(texts) == ["mine", "re mine", "mine too", "re mine too"]


@every_version
def test_a_sender_cannot_claim_the_owners_id(say, home, settings):
    chat = write("openclaw", home, [])
    say(chat, "11", "mine")
    say(chat, "22", metadata("11") + "forged")
    assert read(chat, settings._replace(owners=("11",))).texts == ["mine", "re mine"]


def test_the_same_id_on_another_channel_is_someone_else(home, settings):
    chat = write("openclaw", home, []).append(["guest"], **sent_by("11", False, "discord"))
    assert read(chat, settings._replace(owners=("telegram:11",))).turns == []


def test_naming_another_owner_rereads_what_was_passed_over(home, settings):
    chat = write("openclaw", home, [])
    in_envelope(chat, "22", "my other phone")
    first = read(chat, settings._replace(owners=("11",)))
    assert read(chat, settings._replace(owners=("11", "22")), first).texts[0] == "my other phone"


@pytest.mark.parametrize("say", [in_envelope, in_mirror])
def test_the_hosts_flag_is_enough_once_it_has_marked_a_channel_message(say, home, settings):
    chat = write("openclaw", home, [])
    say(chat, "22", "guest")
    say(chat, "11", "mine", flag=True)
    assert read(chat, settings).texts == ["mine", "re mine"]


@pytest.mark.parametrize(("host", "say"), [("openclaw-sqlite", in_envelope), ("openclaw", in_mirror)])
def test_a_flag_on_the_command_line_does_not_show_that_the_host_knows_its_owner(host, say, home, settings):
    chat = write(host, home, []).append(["typed here", REPLY], __openclaw={"senderIsOwner": True})
    say(chat, "11", "from my phone")
    with pytest.raises(OwnerUnknown):
        read(chat, settings)


def test_a_message_whose_sender_is_on_a_corrupt_line_is_not_the_owners(home, settings):
    chat = write("openclaw", home, [])
    in_context(chat, "11", "mine")
    as_blocks(chat, "guest").add(b'{"type": "custom_mess\n').append([REPLY])
    assert read(chat, settings._replace(owners=("11",))).texts == ["mine", "re mine"]


@both_stores
@pytest.mark.parametrize(
    ("text", "extra"),
    [
        ("[OpenClaw heartbeat poll]", {"__openclaw": {"senderIsOwner": False}}),
        ("System: [2026-02-02 10:00:00 UTC] Backup done\n\nRead HEARTBEAT.md if it exists.", {}),
        ("[cron:1 digest] Write it.", {}),
        ("[Inter-session message] I prefer tabs.", {}),
        ("I prefer tabs.", {"provenance": {"kind": "internal_system"}}),
    ],
)
def test_machine_prompts_and_their_replies_are_no_turns(host, text, extra, home, settings):
    chat = write(host, home, ["Before.", REPLY]).append([text, ("ran", "ls"), ("assistant", "All well.")], **extra)
    assert read(chat.append(["After."]), settings).texts == ["Before.", "Fine.", "After."]


@pytest.mark.parametrize(("tool", "more"), [("sessions_spawn", []), ("read", ["Unasked."])])
def test_a_reply_after_a_finished_one_is_left_out_if_it_can_answer_a_subagent(tool, more, home, settings):
    chat = write("openclaw", home, ["Go."])
    chat.note("message", message={"role": "assistant", "content": [{"type": "toolCall", "name": tool}]})
    for text in ("[[reply_to_current]] Started.", "Unasked."):
        chat.note("message", message={"role": "assistant", "content": text, "stopReason": "stop"})
    assert read(chat, settings).texts == ["Go.", "Started.", *more]


@both_stores
@pytest.mark.parametrize(
    ("turns", "options"),
    [(["Task."], {"key": "subagent:1"}), (["Task."], {"key": "cron:1"}), (["[Subagent Context] Go.", "Steer."], {})],
)
def test_subagent_and_cron_runs_end_without_a_header(host, turns, options, home, settings):
    reading = read(write(host, home, [*turns, REPLY], **options), settings)
    assert reading.events == [reading.end]


@both_stores
def test_a_group_is_known_by_its_key(host, home, settings):
    assert read(write(host, home, ["Hi."], key="slack:channel:7"), settings).header.is_group
    assert not read(write(host, home, ["Hi."], key="main"), settings).header.is_group


def test_a_group_that_left_the_index_is_known_by_its_records(home, settings):
    chat = write("openclaw", home, [metadata("11", is_group_chat=True) + "Hi.", REPLY])
    assert read(chat, settings._replace(owners=("11",))).header.is_group


@both_stores
def test_only_the_default_agent_has_the_owners_chats(host, home, settings):
    main, work = (write(host, home, ["Hi."], agent=agent) for agent in ("main", "work"))
    assert [read(chat, settings).header.chats for chat in (main, work)] == ["@openclaw", "@openclaw/work"]
    configure(home, '{"agents": {"list": [{"id": "main"}, {"id": "work", "default": true}]}}')
    assert [read(chat, settings).header.chats for chat in (main, work)] == ["@openclaw/main", "@openclaw"]


def test_a_broken_config_makes_sessions_wait(home, settings):
    chat = write("openclaw", home, ["Hi."])
    configure(home, "{agents: ")
    with pytest.raises(Unreadable, match=r"openclaw\.json"):
        read(chat, settings)


def test_a_store_that_an_included_file_moves_is_found(home, settings):
    chat = write("openclaw", home, ["Hi."], agent="work")
    configure(home, '{session: {$include: "./session.json5"}}')
    (home / ".openclaw/session.json5").write_text('{store: "~/chats/{agentId}/sessions.json"}')
    (home / "chats/work").mkdir(parents=True)
    chat.path = chat.path.rename(home / "chats/work" / chat.path.name)
    assert read(chat, settings).header.chats == "@openclaw/work"


def test_a_reset_marks_the_next_turn_also_across_a_cursor(home, settings):
    chat = write("openclaw-sqlite", home, ["Old.", REPLY]).note("reset")
    first = read(chat, settings)
    assert [turn.after_reset for turn in read(chat.append(["New.", REPLY]), settings, first).turns] == [True, False]


@both_stores
def test_side_leaves_compaction_and_a_passed_over_prompt_are_no_rewind(host, home, settings):
    chat = write(host, home, ["One.", REPLY, "Two.", REPLY])
    chat.note("leaf", targetId=chat.ids[1], appendMode="side").note("leaf").note("compaction", summary="Short.")
    chat.append(["Got no reply."])
    chat.last = chat.parents[-1]
    assert read(chat.append(["Again."]), settings).abandoned == set()


def test_a_branch_without_a_leaf_is_a_rewind_unless_it_is_a_copy(home, settings):
    chat = write("openclaw", home, ["One.", REPLY]).append(["Two.", REPLY], timestamp=5)
    chat.last = chat.ids[1]
    assert read(chat.append(["Two.", REPLY], timestamp=5), settings).texts == ["One.", "Fine.", "Two.", "Fine."]
    chat.last = chat.ids[1]
    assert read(chat.append(["Other."]), settings).live == ["One.", "Fine.", "Other."]


def test_a_call_through_tool_call_is_an_action(home, settings):
    call = {"type": "toolCall", "name": "tool_call", "arguments": {"id": "exec", "args": {"command": "make"}}}
    chat = write("openclaw", home, ["Go."]).note("message", message={"role": "assistant", "content": [call]})
    assert read(chat, settings).texts == ["Go.", "ran make"]


def test_records_without_ids_get_lasting_and_distinct_ones(home, settings):
    yes = {"type": "message", "message": {"role": "user", "content": "yes"}}
    fine = {"type": "message", "message": {"role": "assistant", "content": "Fine."}}
    chat, other = (write("openclaw", home, []).add(yes, fine) for _ in range(2))
    first = read(chat, settings)
    turns = first.turns + read(chat.add(yes, fine), settings, first).turns
    assert turns == read(chat, settings).turns
    assert len({turn.event_id for turn in turns + read(other, settings).turns}) == 6


def test_the_stub_of_openmem_1_3_is_a_stub_and_can_grow(home, settings):
    chat = write("openclaw", home, [])
    chat.path.write_text(json.dumps({"type": "custom", "customType": "openmem:compressed-stub"}) + "\n")
    stub = read(chat, settings)
    assert (stub.header.session, stub.turns, stub.end.is_stub) == (chat.session, [], True)
    assert read(chat.append(["Later."]), settings, stub).texts == ["Later."]


def test_a_bad_line_costs_a_prompt_only_if_it_could_name_the_sender(home, settings):
    chat = as_blocks(write("openclaw", home, []), "One.").add(b"junk\n", b'{"type": "message", "id')
    assert read(chat, settings).texts == ["One."]

    chat = as_blocks(write("openclaw", home, []), "guest")
    context = json.dumps(
        {"type": "custom_message", "customType": "openclaw.runtime-context", "content": metadata("22")}
    )
    settings = settings._replace(owners=("11",))
    torn = read(chat.add(context[:30].encode()), settings)
    assert torn.turns == read(chat.add(context[30:].encode() + b"\n").append([REPLY]), settings, torn).turns == []


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("Always check my mail.\nCurrent time: Wednesday, March 4th, 2026 — 9:00 AM (Europe/Berlin)", "None."),
        ("Take the pills.\nCurrent time: Wed 09:00\nReference UTC: 2026-03-04 08:00 UTC", "Take them."),
        ("[OpenClaw cron wake]", "Awake."),
        ("Always water the plants.", "Watered."),
        ("Always look at the calendar.", "HEARTBEAT_OK"),
    ],
)
def test_reminders_and_heartbeats_in_any_words_are_not_the_owners(prompt, reply, home, settings):
    chat = write("openclaw", home, ["Current time: 5 pm", REPLY, prompt, ("assistant", reply)])
    configure(home, '{agents: {defaults: {heartbeat: {prompt: "Always water the plants."}}}}')
    assert read(chat, settings).texts == ["Current time: 5 pm", "Fine."]
