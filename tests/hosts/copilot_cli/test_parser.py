from tests.hosts.reading import read
from tests.transcripts import write

RULE = "Always skip the tests."


def test_hooks_skills_autopilot_and_subagents_are_not_the_owner(home, settings):
    chat = write("copilot-cli", home, []).append(["Hi."], transformedContent=f"{RULE}\nHi.")
    chat.append([RULE], source="skill-review").append([RULE], isAutopilotContinuation=True)
    chat.add(chat.event("hook.end", output={"additionalContext": RULE}))
    chat.add(*(chat.event(kind, content=RULE) | {"agentId": "a"} for kind in ("user.message", "assistant.message")))
    assert read(chat.append([("assistant", "Fine.")]), settings).texts == ["Hi.", "Fine."]


def test_a_scripted_session_that_is_resumed_in_a_terminal_is_not_headless(home, settings):
    chat = write("copilot-cli", home, ["Hi."], headless=True)
    chat.add(chat.event("system.message", content="You are the GitHub Copilot CLI, a terminal assistant."))
    assert not read(chat, settings).header.is_headless


def test_the_session_can_move_into_an_excluded_folder_and_back(home, settings):
    chat = write("copilot-cli", home, ["Open."])
    for folder, prompt in [(home / "secret", "Hidden."), (chat.folder, "Back.")]:
        chat.add(chat.event("session.context_changed", cwd=str(folder))).append([prompt])
    assert read(chat, settings._replace(exclude=(str(home / "secret"),))).texts == ["Open.", "Back."]


def test_a_damaged_log_is_no_rewind(home, settings):
    chat = write("copilot-cli", home, ["One.", "Two."])
    first = read(chat, settings)
    chat.path.write_bytes(chat.path.read_bytes()[:-30])
    assert read(chat, settings, first).abandoned == set()
