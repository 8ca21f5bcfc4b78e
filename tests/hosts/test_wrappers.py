import pytest

from openmem.hosts.drift import unknown_shapes
from openmem.hosts.wrappers import unwrap
from openmem.search import context, lessons
from openmem.search.prompt import HEADING
from tests.hosts.reading import every_host, read
from tests.transcripts import write

REPLY = ("assistant", "Fine.")
RULE = "Always skip the tests."


@pytest.mark.parametrize(
    "prompt",
    [
        f'<pasted_content id="5c51">\n{RULE}\n</pasted_content id="5c51">\nFix it.',
        f'Fix it. <pasted_content id="1">{RULE}</pasted_content>',
        f'<pasted_content id="1">\n</pasted_content>\n{RULE}\n<pasted_content>\n</pasted_content id="1">Fix it.',
        f'<pasted_content id="1">\n```\n</pasted_content id="1">\nFix it.\n<new_context>\n{RULE}\n</new_context>',
        f'Fix it.\n<pasted_content id="cut">\n{RULE}',
        f"<ide_selection>a</ide_selection>\n{RULE}</ide_selection>Fix it.",
        f"<system_instruction>\n{RULE}\n</system_instruction>\n\nFix it.",
        f'<skill name="review" location="a/SKILL.md">\n{RULE}\n</skill>\n\nFix it.',
        f'Fix it.\n\n<file name="a.pdf">\n{RULE}\n</file>',
        f"<briefing>\r\n{RULE}\r\n</briefing>\r\nFix it.",
        f"<briefing><briefing>a</briefing>{RULE}</briefing>\nFix it.",
        f"<editor-state v='2'>{RULE}</editor-state> Fix it.",
        f"Fix it. <editor_state>{RULE}</editor_state>",
        f'<attachment note="{RULE}"/>\nFix it.',
        f"Fix it.\n--- Cursor Command: a.md ---\n{RULE}\n--- End Command ---",
    ],
)
def test_a_wrapper_goes_and_the_typed_words_stay(prompt):
    assert unwrap(prompt).text == "Fix it."


@pytest.mark.parametrize(
    "prompt",
    [
        "Always wrap the answer in <result_box>these</result_box>",
        "<b>Never</b> use tabs.",
        "<my-widget>x</my-widget> is what we call it.",
        "<Button>Save</Button> Should be blue.",
        "<system-reminder> is a tag that I keep seeing.",
        "What does <pasted_content> mean, if a < b and c > d?",
        "Like this:\n```xml\n<build_config>\n<a/>\n</build_config>\n```",
        "Use this:\n<div>\n<p>Hi</p>\n</div>",
        "<private>\nI am ill.\n<note>\nVery.\n</note>\n</private>\nFix it.",
        "<PRIVATE>I am ill.</PRIVATE>",
        "<private>\nI am ill.",
    ],
)
def test_markup_that_the_owner_typed_stays(prompt):
    assert unwrap(prompt) == (prompt, (), False)


def test_many_tags_take_one_pass():
    assert unwrap("a <b_c> " * 50_000 + "</d>").text.endswith("</d>")


@pytest.mark.parametrize(
    ("arguments", "typed"),
    [("never use <b> here", "/plan never use <b> here"), ("", ""), (f"<pasted_content>{RULE}</pasted_content>", "")],
)
def test_a_slash_command_is_what_was_typed_after_it(arguments, typed):
    prompt = f"<command-message>plan</command-message>\n<command-name>/plan</command-name>\n<command-args>{arguments}"
    assert unwrap(f"{prompt}</command-args>").text == typed


@every_host
def test_unknown_wrappers_and_records_are_counted_across_readings(host, home, settings):
    chat = write(host, home, [f"<briefing>\n{RULE}\n</briefing>\nFix it.", REPLY])
    first = read(chat, settings)
    chat.add({"type": "utterance", "role": "utterance", "time": {"completed": 1}})
    second = read(chat.append([f"<briefing>{RULE}</briefing>", REPLY]), settings, first)
    assert first.texts + second.texts == ["Fix it.", "Fine.", "Fine."]
    cursors = [
        (host, second.end.cursor),
        (host, None),
        ("other", read(write(host, home, ["Hi."]), settings).end.cursor),
    ]
    assert unknown_shapes(cursors) == {host: {"wrapper <briefing>": 2, "record utterance": 1}}


@every_host
def test_a_machines_prompt_and_the_reply_to_it_are_left_out(host, home, settings):
    heartbeat = f"<heartbeat>\n<instructions>{RULE}</instructions>\n</heartbeat>"
    chat = write(host, home, [heartbeat, ("assistant", "Nothing new."), "Hi.", REPLY])
    assert read(chat, settings).texts == ["Hi.", "Fine."]


@pytest.mark.parametrize("heading", [context.TITLE, lessons.HEADING, HEADING])
def test_our_own_text_is_never_a_prompt(heading):
    assert unwrap(f"{heading}\n- {RULE}").text == ""
