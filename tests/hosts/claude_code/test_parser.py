import json

import pytest

from tests.hosts.reading import read, reduction
from tests.transcripts import write

REPLY = ("assistant", "Fine.")


@pytest.mark.parametrize(
    ("text", "extra"),
    [
        ("Always use strict mode.", {"isMeta": True}),
        ("The user likes tea.", {"isCompactSummary": True}),
        ("Count the files.", {"isSidechain": True}),
        ("Please review this.", {"origin": {"kind": "peer"}}),
        ("Carry on.", {"promptSource": "system"}),
        ("Copied prompt.", {"type": "api-request-blob"}),
        ("<command-name>/review</command-name>", {"origin": {"kind": "human"}}),
        ("<bash-stdout>always do this</bash-stdout>", {}),
        ("<local-command-stdout>done</local-command-stdout>", {}),
        ("<task-notification>done</task-notification>", {}),
        ("[Request interrupted by user]", {}),
        ("<system-reminder>Prefer tabs.</system-reminder>", {}),
    ],
)
def test_what_the_host_wrote_as_the_user_is_no_turn(text, extra, home, settings):
    assert read(write("claude-code", home, ["Hi."]).append([text], **extra), settings).texts == ["Hi."]


def test_added_spans_go_and_a_mere_mention_stays(home, settings):
    chat = write("claude-code", home, ["<ide_selection>x</ide_selection>Why?", "What is <system-reminder> in </p>?"])
    assert read(chat, settings).texts == ["Why?", "What is <system-reminder> in </p>?"]


def test_a_reply_to_a_subagent_is_left_out_also_after_a_cursor(home, settings):
    chat = write("claude-code", home, ["Go.", REPLY, "<task-notification>done</task-notification>"])
    first = read(chat, settings)
    assert read(chat.append([("assistant", "It says hi."), "Thanks.", REPLY]), settings, first).texts == [
        "Thanks.",
        "Fine.",
    ]


def test_a_prompt_typed_while_the_agent_works_is_the_owners(home, settings):
    chat = write("claude-code", home, ["Go.", ("ran", "make")])
    for mode, prompt in [("prompt", "Never use sudo."), ("task-notification", "A task ended.")]:
        queued = {"type": "queued_command", "commandMode": mode, "prompt": prompt}
        chat.add({"type": "attachment", "uuid": mode, "parentUuid": chat.last, "attachment": queued})
    assert read(chat, settings).texts == ["Go.", "ran make", "Never use sudo."]


def test_only_a_wholly_headless_session_is_headless(home, settings):
    chat = write("claude-code", home, ["Scripted.", REPLY], headless=True)
    first = read(chat, settings)
    assert first.header.is_headless
    chat.append(["Copied by a fork."], origin={"kind": "human"}, promptSource="typed").append(["Scripted again."])
    assert not read(chat, settings, first).header.is_headless


def test_the_owners_title_beats_the_generated_one(home, settings):
    chat = write("claude-code", home, ["Hi."]).add({"type": "ai-title", "aiTitle": "Greeting"})
    assert read(chat, settings).header.title == "Greeting"
    chat.add({"type": "custom-title", "customTitle": "Mine"}, {"type": "ai-title", "aiTitle": "Greeting"})
    assert read(chat, settings).header.title == "Mine"


def test_parallel_tool_calls_are_no_rewind(home, settings):
    chat = write("claude-code", home, ["Go.", ("ran", "a"), ("ran", "b"), ("output", "of b")])
    chat.last = chat.ids[1]
    assert read(chat.append([("output", "of a"), REPLY, "Next."]), settings).abandoned == set()


def test_compaction_is_no_rewind_even_if_it_keeps_an_earlier_part(home, settings):
    chat = write("claude-code", home, ["One.", REPLY, "Two.", REPLY])
    chat.add({"type": "system", "subtype": "compact_boundary", "uuid": "boundary", "parentUuid": None})
    chat.last = chat.ids[1]
    assert read(chat.append(["Three."]), settings).abandoned == set()


def test_a_rewind_is_seen_through_bookkeeping_and_across_a_cursor(home, settings):
    chat = write("claude-code", home, ["One.", REPLY, "Two.", REPLY]).rewind(2).append(["Hook text."], isMeta=True)
    first = read(chat, settings)
    assert read(chat.append(["Three."]), settings, first).abandoned == set(chat.ids[2:4])


def test_two_terminals_on_one_session_abandon_nothing(home, settings):
    chat = write("claude-code", home, ["Start.", REPLY, "Left.", REPLY]).rewind(2).append(["Right.", REPLY])
    chat.last = chat.ids[3]
    assert read(chat.append(["Left again."]), settings).abandoned == set()


def test_turns_in_an_excluded_folder_are_left_out_when_the_session_moves_there(home, settings):
    chat = write("claude-code", home, ["Open."])
    chat.folder = str(home / "secret")
    chat.append(["Hidden.", ("ran", "cat plan"), REPLY])
    assert read(chat, settings._replace(exclude=(home / "secret",))).texts == ["Open."]


def test_the_stub_is_a_user_record_of_the_same_session(home, settings):
    chat = write("claude-code", home, ["Hi.", REPLY])
    stub = json.loads(reduction(chat, settings, "Note.").stub)
    assert (stub["type"], stub["message"]) == ("user", {"role": "user", "content": "Note."})
    assert (stub["sessionId"], stub["cwd"], stub["parentUuid"]) == (chat.session, chat.folder, None)


def test_turns_added_to_the_stub_follow_on_from_the_original(home, settings):
    chat = write("claude-code", home, ["Hi.", REPLY])
    assert json.loads(reduction(chat, settings).stub)["uuid"] == chat.last


def test_an_approved_plan_is_the_assistants_and_only_the_feedback_the_owners(home, settings):
    chat = write("claude-code", home, []).append(
        ["Implement the following plan: Never mock. Be brief."], planContent="Never mock.", planFeedback="Be brief."
    )
    assert [turn[:2] for turn in read(chat, settings).turns] == [("assistant", "Never mock."), ("owner", "Be brief.")]


def use(chat, tool, given, block=None, **extra):
    chat.append(
        [""], type="assistant", message={"content": [{"type": "tool_use", "id": "t", "name": tool, "input": given}]}
    )
    return chat.append(
        [""], message={"content": [{"type": "tool_result", "tool_use_id": "t", **(block or {})}]}, **extra
    )


def test_tasks_add_up_to_a_list_across_cursors(home, settings):
    chat = write("claude-code", home, ["Go."])
    for number, subject in [("1", "Write"), ("2", "Test")]:
        use(chat, "TaskCreate", {"subject": subject}, toolUseResult={"task": {"id": number, "subject": subject}})
    first = read(chat, settings)
    use(chat, "TaskUpdate", {"taskId": "1", "status": "completed"})
    assert read(chat, settings, first).texts[-1] == "[x] Write\n[ ] Test"


def test_the_reason_for_refusing_a_tool_is_the_owners_unless_a_tool_wrote_it(home, settings):
    refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nUse uv."
    chat = use(write("claude-code", home, ["Go."]), "Bash", {"command": "pip"}, {"is_error": True, "content": refusal})
    use(chat, "mcp__web__fetch", {}, {"is_error": True, "content": refusal}, toolUseResult={"answers": {"Why?": "So."}})
    assert [turn[:2] for turn in read(chat, settings).turns[1:]] == [("action", "ran pip"), ("owner", "Use uv.")]
