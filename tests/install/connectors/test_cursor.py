import json
import shlex
import subprocess


def test_its_hook_runs_without_a_shell_and_answers_in_cursors_form(openmem, home):
    openmem("setup", "--yes", "--only", "cursor", "--db", home / "a folder/m.db")
    openmem("add", "I sail a Folkboat.", "--db", home / "a folder/m.db")
    config = json.loads((home / ".cursor/hooks.json").read_text())
    event = {"hook_event_name": "sessionStart", "conversation_id": "c", "workspace_roots": [str(home)]}
    command = shlex.split(config["hooks"]["sessionStart"][0]["command"])
    answer = json.loads(subprocess.check_output(command, input=json.dumps(event).encode(), env={"HOME": home}))
    assert (config["version"], "Folkboat" in answer["additional_context"]) == (1, True)


def test_new_settings_replace_our_hook(openmem, home):
    for db in ("first.db", "second.db"):
        openmem("setup", "--yes", "--only", "cursor", "--db", db)
    (hook,) = json.loads((home / ".cursor/hooks.json").read_text())["hooks"]["stop"]
    assert "second.db" in hook["command"]


def test_the_files_version_stays_while_it_holds_other_hooks(openmem, home, write):
    openmem("setup", "--yes", "--only", "cursor")
    openmem("uninstall", "--yes")
    assert not (home / ".cursor").exists()
    openmem("setup", "--yes", "--only", "cursor")
    config = json.loads((home / ".cursor/hooks.json").read_text())
    config["hooks"]["stop"].append({"command": "theirs"})
    file = write(".cursor/hooks.json", config)
    openmem("uninstall", "--yes")
    assert json.loads(file.read_text()) == {"version": 1, "hooks": {"stop": [{"command": "theirs"}]}}
