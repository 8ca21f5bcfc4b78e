import json

import pytest

from openmem.hosts.tools import MAX_ERROR_CHARS, error_lines, todo_list
from openmem.search.lessons import HEADING
from tests.hosts.reading import hosts_but, read
from tests.transcripts import write

with_results = hosts_but("cursor")
ERROR = "Error: no module named left-pad"
QUESTION, ANSWER = "Which database?", "Postgres, always"


def outcomes(reading):
    return [turn[:2] for turn in reading.turns if turn.role in ("success", "failure")]


@with_results
def test_a_command_is_followed_by_how_it_ended(host, home, settings):
    turns = ["Go.", ("ran", "npm \\\n test"), ("error", f"Building\n{ERROR}"), ("ran", "npm ci"), ("output", ERROR)]
    turns += [("edited", "a.js"), ("error", ERROR), ("ran", "still running")]
    assert outcomes(read(write(host, home, turns), settings)) == [
        ("failure", f"npm \\ test\n{ERROR}"),
        ("success", "npm ci"),
    ]


@with_results
def test_an_error_counts_although_a_pipe_hid_its_status(host, home, settings):
    turns = ["Go.", ("ran", "make 2>&1 | tail"), ("output", ERROR), ("ran", "make 2>&1 | head"), ("output", "0 errors")]
    assert [role for role, _ in outcomes(read(write(host, home, turns), settings))] == ["failure", "success"]


@hosts_but("cursor", "gemini-cli", "opencode")
def test_a_result_finds_its_command_across_a_cursor_that_does_not_hold_it(host, home, settings):
    chat = write(host, home, ["Go.", ("ran", "deploy hunter2")], old=True)
    first = read(chat, settings)
    assert "hunter2" not in first.end.cursor
    assert outcomes(read(chat.append([("error", ERROR)]), settings, first)) == [("failure", f"deploy hunter2\n{ERROR}")]


def test_a_failure_is_known_although_our_lesson_follows_its_exit_code(home, settings):
    chat = write("pi", home, ["Go.", ("ran", "make")])
    content = [{"text": f"{ERROR}\nCommand exited with code 2"}, {"text": f"{HEADING}\n- An earlier fix."}]
    chat.note("message", message={"role": "toolResult", "toolCallId": chat.last, "isError": True, "content": content})
    assert outcomes(read(chat, settings)) == [("failure", f"make\n{ERROR}")]


@hosts_but("pi")
def test_the_agents_list_is_a_turn(host, home, settings):
    assert read(write(host, home, ["Go.", ("todo", "Ship\nit")]), settings).turns[-1][:2] == ("todo", "[ ] Ship it")


def test_a_list_shows_each_items_state():
    states = ("completed", "in_progress", "pending", "cancelled")
    assert todo_list({"content": state, "status": state} for state in states) == (
        "[x] completed\n[>] in_progress\n[ ] pending"
    )


@pytest.mark.parametrize(
    ("output", "lines"),
    [
        (f"\x1b[1mok 1\x1b[0m\n\x1b[31m{ERROR}\x1b[0m\r\n    at run (a.js:3)\n\nTry again.", f"{ERROR}\nTry again."),
        (
            'Traceback (most recent call last):\n  File "a.py", line 1\n    raise KeyError(x)\nKeyError: 1',
            "KeyError: 1",
        ),
        ("test_error_page passed\nE   assert 1 == 2", "E   assert 1 == 2"),
        ("one\ntwo\nthree\nfour\nExit code 2", "two\nthree\nfour"),
        ("fine\n" * 100_000 + ERROR, ERROR),
        (f"{ERROR}\n\n{HEADING}\n- An earlier fix.", ERROR),
        ("", ""),
    ],
    ids=range(7),
)
def test_only_the_telling_lines_of_an_error_are_kept(output, lines):
    assert error_lines(output) == lines


def test_an_error_is_bounded():
    assert len(error_lines(f"{ERROR} {'word ' * 999}\n" * 999)) <= MAX_ERROR_CHARS


@pytest.mark.parametrize(
    "output",
    [
        "-----BEGIN RSA PRIVATE KEY-----\n" + ("q8Zr" * 16 + "\n") * 40 + "-----END RSA PRIVATE KEY-----",
        "Error:" + "x" * 200 + ",postgres://app:" + "q8Zr" * 8 + "@db/app",
    ],
    ids=["key", "url"],
)
def test_no_part_of_a_secret_survives_a_cut(output, home, settings):
    chat = write("claude-code", home, ["Go.", ("ran", "x" * 60 + output.replace("\n", " ")), ("error", output)])
    assert "q8Zr" not in " ".join(read(chat, settings).texts)


def ask_claude(chat):
    use = {"type": "tool_use", "id": "q", "name": "AskUserQuestion", "input": {"questions": [{"question": QUESTION}]}}
    chat.append([""], type="assistant", message={"content": [use]})
    result = {"type": "tool_result", "tool_use_id": "q", "content": "Answered."}
    chat.append([""], message={"content": [result]}, toolUseResult={"answers": {QUESTION: ANSWER}})


def ask_codex(chat):
    arguments = json.dumps({"questions": [{"id": "db", "question": QUESTION}]})
    output = json.dumps({"answers": {"db": {"answers": [f"user_note: {ANSWER}"]}}})
    call = {"type": "function_call", "name": "request_user_input", "call_id": "q", "arguments": arguments}
    chat.add(chat.line("response_item", call))
    chat.add(chat.line("response_item", {"type": "function_call_output", "call_id": "q", "output": output}))


def ask_gemini(chat):
    result = [{"functionResponse": {"response": {"output": json.dumps({"answers": {"0": ANSWER}})}}}]
    call = {"name": "ask_user", "args": {"questions": [{"question": QUESTION}]}, "status": "success", "result": result}
    chat.add({"id": "q", "type": "gemini", "toolCalls": [call]})


def ask_opencode(chat):
    state = {
        "status": "completed",
        "input": {"questions": [{"question": QUESTION}]},
        "metadata": {"answers": [[ANSWER]]},
    }
    chat.add({"role": "assistant", "parts": [{"type": "tool", "tool": "question", "state": state}]})


def ask_copilot(chat):
    chat.add(chat.event("tool.execution_start", toolCallId="q", toolName="ask_user", arguments={"question": QUESTION}))
    chat.add(chat.event("tool.execution_complete", toolCallId="q", result={"content": f"User responded: {ANSWER}"}))


ASKERS = {
    "claude-code": ask_claude,
    "codex": ask_codex,
    "gemini-cli": ask_gemini,
    "opencode": ask_opencode,
    "copilot-cli": ask_copilot,
}


@pytest.mark.parametrize("host", ASKERS)
def test_an_answer_to_the_agents_question_is_the_owners(host, home, settings):
    ASKERS[host](chat := write(host, home, ["Go."]))
    assert [turn[:2] for turn in read(chat, settings).turns[1:]] == [("assistant", QUESTION), ("owner", ANSWER)]
