import io
import json
import subprocess
import sys
import time
import tomllib

import json5
import pytest

from openmem.errors import OpenMemError
from openmem.install import setup
from openmem.install.connectors.registry import CONNECTORS
from openmem.install.launch import check_starts
from openmem.install.wiring import Launch
from openmem.settings import load_settings
from tests import transcripts


def test_connects_every_host_and_keeps_their_entries_and_comments(openmem, hosts, home):
    status, text = openmem("setup", "--yes")
    assert (status, text.count("Connected.")) == (0, len(CONNECTORS))
    for path, before in hosts.items():
        after = path.read_bytes()
        assert b"openmem" in after
        assert all(after.count(word) == before.count(word) for word in (b"theirs", b"Mine.", b"too ", b"Dracula"))
    assert "Hooks need review" in text
    assert json5.loads((home / ".openclaw/openclaw.json").read_text())["plugins"]["allow"] == ["x", "openmem"]


def test_twice_equals_once(openmem, hosts, tree, programs):
    openmem("setup", "--yes")
    once, table = tree(), (programs / "crontab.table").read_text()
    assert "Connected." not in openmem("setup", "--yes").text
    assert (tree(), (programs / "crontab.table").read_text()) == (once, table)


def test_a_dry_run_shows_the_plan_and_changes_nothing(openmem, hosts, tree, programs, settings):
    before = tree()
    status, text = openmem("setup", "--dry-run", "--reduce", "codex")
    assert status == 0
    assert all(word in text for word in ("reads", "keeps", "shrinks", "model", "~/.codex/hooks.json", "with cron"))
    assert tree() == before
    assert not settings.db.exists()
    assert set((programs / "calls").read_text().splitlines()) == {"crontab -l"}


@pytest.mark.parametrize("answer", ["n\n", ""])
def test_changes_nothing_unless_the_person_agrees(openmem, hosts, tree, monkeypatch, settings, answer):
    before = tree()
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    assert openmem("setup").status == 1
    assert tree() == before
    assert not settings.db.exists()


def test_only_touches_the_part_that_is_named(openmem, hosts, programs):
    openmem("setup", "--yes", "--only", "codex")
    assert {path.parent.name for path, before in hosts.items() if path.read_bytes() != before} == {".codex"}
    assert not (programs / "calls").exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".claude/settings.json", '{"hooks": {},}'),
        (".claude/settings.json", '{"hooks": []}'),
        (".claude/settings.json", '{"hooks": {"SessionStart": "x"}}'),
        (".claude/settings.json", "[]"),
        (".claude.json", '{"numStartups": '),
        (".codex/config.toml", "model = "),
        (".codex/config.toml", 'mcp_servers = { theirs = { command = "x" } }'),
        (".gemini/settings.json", '{"a": 1,}'),
        (".gemini/settings.json", '{"mcpServers": {"openmem": {"command": "npx", "args": ["theirs"]}}}'),
        (".openclaw/openclaw.json", "{gateway: "),
        (".cursor/hooks.json", '{"hooks": []}'),
        (".copilot/mcp-config.json", '{"mcpServers": {"openmem": {"command": "theirs"}}}'),
    ],
)
def test_a_config_that_cannot_be_edited_keeps_that_whole_host_untouched(openmem, hosts, write, name, content):
    broken = write(name, content)
    host = name.partition("/")[0].removesuffix(".json")
    before = {path: path.read_bytes() for path in hosts if host in str(path.relative_to(path.parents[1]))}
    status, text = openmem("setup", "--yes")
    assert (status, text.count("Connected.")) == (1, len(CONNECTORS) - 1)
    assert str(broken) in text
    assert {path: path.read_bytes() for path in before} == before


def test_a_linked_config_stays_a_link_and_keeps_its_mode(openmem, write, home):
    target = write("dotfiles/gemini.json", {})
    target.chmod(0o644)
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").symlink_to(target)
    openmem("setup", "--yes")
    assert "openmem" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o644


def test_new_settings_replace_our_hook_in_its_place(openmem, hosts, home, write):
    openmem("setup", "--yes")
    hooks = json.loads((home / ".codex/hooks.json").read_text())
    hooks["hooks"]["SessionStart"].append({"hooks": [{"type": "command", "command": "later"}]})
    path = write(".codex/hooks.json", hooks)
    openmem("setup", "--yes", "--db", home / "other.db")
    first, ours, last = (
        group["hooks"][0]["command"] for group in json.loads(path.read_text())["hooks"]["SessionStart"]
    )
    assert (first, "other.db" in ours, last) == ("theirs", True, "later")
    servers = tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]
    assert servers["openmem"]["env"]["OPENMEM_DB"] == str(home / "other.db")


def test_the_hook_finds_the_database_from_an_empty_environment_and_ignores_the_projects_modules(openmem, home, write):
    db = home / "it's 100% $mine" / "m.db"
    openmem("setup", "--yes", "--only", "claude-code", "--db", db)
    openmem("add", "I sail a Folkboat.", "--db", db)
    project = write("project/openmem/__init__.py", "raise SystemExit(2)").parents[1]
    write("project/json.py", "raise SystemExit(2)")
    command = json.loads((home / ".claude/settings.json").read_text())["hooks"]["SessionStart"][0]["hooks"][0][
        "command"
    ]
    answer = subprocess.check_output(command, shell=True, cwd=project, env={"PYTHONPATH": str(project)}, input=b"{}")
    assert b"Folkboat" in answer


def test_follows_the_hosts_own_folder_variables(openmem, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "elsewhere")
    openmem("setup", "--yes", "--only", "claude-code")
    server = json.loads((home / "elsewhere/.claude.json").read_text())["mcpServers"]["openmem"]
    assert server["env"]["CLAUDE_CONFIG_DIR"] == str(home / "elsewhere")


def test_shrinks_only_openclaws_transcripts_unless_asked(openmem, hosts, write):
    config = write(".config/openmem/config.toml", "# Mine.\nbootstrap_limit = 5\n")
    assert "--reduce claude-code" in openmem("setup", "--yes").text
    assert load_settings().reduce == ("openclaw",)
    openmem("setup", "--yes", "--reduce", "codex")
    assert load_settings().reduce == ("openclaw", "codex")
    assert config.read_text().startswith("# Mine.\nbootstrap_limit = 5\n")


def test_ends_with_what_was_read_some_memories_and_a_question_to_try(openmem, home):
    (home / "app/.git").mkdir(parents=True)
    turns = ["Remember that we indent with tabs.", "Now fix the failing checkout test.", ("assistant", "It passes.")]
    transcripts.write("claude-code", home, [*turns, ("edited", "cart.py")], time.time() - 60)
    text = openmem("setup", "--yes").text
    assert "Transcripts read: 1." in text
    assert "indent with tabs" in text.partition("such as")[2]
    assert 'in ~/app and ask "Where did we leave off?"' in text.splitlines()[-1]


def test_with_no_history_it_suggests_a_first_memory(openmem):
    assert "Remember that" in openmem("setup", "--yes").text.splitlines()[-1]


@pytest.mark.parametrize(
    ("flags", "answers", "chosen"),
    [
        ((), "y\ny\n", "agent"),
        ((), "y\nn\n", "auto"),
        ((), "y\n", "auto"),
        ((), "y\n\n", "auto"),
        (("-y",), "y\n", "auto"),
    ],
)
def test_only_a_yes_to_its_own_question_sends_conversations_to_an_agent(
    openmem, programs, monkeypatch, flags, answers, chosen
):
    (programs / "claude").touch(0o700)
    monkeypatch.delenv("OPENMEM_EXTRACTOR")
    monkeypatch.setattr("openmem.install.models.choose_model", lambda settings, is_quick: None)
    monkeypatch.setattr("sys.stdin", io.StringIO(answers))
    status, text = openmem("setup", "--only", "scheduler", *flags)
    assert (status, load_settings().extractor, "secrets removed" in text) == (0, chosen, not flags)
    assert f"PATH={programs}" in load_settings().config.with_name("hourly.sh").read_text()


def test_without_onnx_runtime_it_downloads_nothing_and_says_what_that_costs(openmem, monkeypatch):
    monkeypatch.delenv("OPENMEM_EMBEDDER")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(setup, "download_embedder", None)
    status, text = openmem("setup", "--yes")
    assert (status, "own models are off" in text, "own models are off" in openmem("doctor").text) == (0, True, True)


def test_a_mac_finds_claude_desktop_whatever_xdg_config_home_says(openmem, write, home, monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "xdg"))
    config = write("Library/Application Support/Claude/claude_desktop_config.json", {})
    openmem("setup", "--yes")
    assert "openmem" in config.read_text()


def test_offers_to_import_the_hosts_own_memories(openmem, write):
    write(".claude/projects/-work-p/memory/MEMORY.md", "- I always use tabs.\n")
    assert "openmem import" in openmem("setup", "--yes").text


def test_a_failed_download_fails_only_a_setup_that_asked_for_just_that(openmem, hosts, monkeypatch):
    def offline(settings):
        raise OpenMemError("Cannot download.")

    monkeypatch.delenv("OPENMEM_EMBEDDER")
    monkeypatch.setattr(setup, "download_embedder", offline)
    status, text = openmem("setup", "--yes")
    assert (status, "Cannot download." in text, text.count("Connected.")) == (0, True, len(CONNECTORS))
    assert openmem("setup", "--yes", "--only", "embedder").status == 1


def test_refuses_an_interpreter_that_cannot_start_openmem():
    check_starts(Launch(sys.executable, {}))
    with pytest.raises(OpenMemError, match=r"scripts/setup\.py"):
        check_starts(Launch("/no/python", {}))


def test_refuses_a_path_that_would_break_a_schedulers_line(openmem, home, programs):
    assert openmem("setup", "--yes", "--db", home / "a\nb.db").status == 1
    assert not (programs / "crontab.table").exists()


@pytest.mark.parametrize(("internal", "is_named"), [({"enabled": True}, False), ({}, True)])
def test_naming_our_openclaw_hook_never_switches_off_the_others(openmem, write, internal, is_named):
    write(".openclaw/hooks/theirs/HOOK.md", "")
    config = write(".openclaw/openclaw.json", {"hooks": {"internal": internal}})
    openmem("setup", "--yes", "--only", "openclaw")
    named = {"entries": {"openmem": {"enabled": True}}} if is_named else {}
    assert json.loads(config.read_text())["hooks"]["internal"] == internal | named


@pytest.mark.parametrize("is_linked", [False, True])
def test_replaces_the_old_versions_openclaw_hook(openmem, write, home, is_linked):
    old = write("skill/handler.ts" if is_linked else ".openclaw/hooks/openmem/handler.ts", "old")
    folder = home / ".openclaw/hooks/openmem"
    if is_linked:
        folder.parent.mkdir(parents=True)
        folder.symlink_to(old.parent)
    openmem("setup", "--yes", "--only", "openclaw")
    assert [path.name for path in folder.glob("handler.*")] == ["handler.js"]
    assert old.exists() == is_linked


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        ({"channels": {"telegram": {}}}, "ownerAllowFrom"),
        ({"channels": {"telegram": {"allowFrom": [1, 2]}}, "commands": {"ownerAllowFrom": [1]}}, "dmScope"),
        ({"plugins": {"enabled": False}}, "plugin off"),
        ({"meta": {"lastTouchedVersion": "2026.5.7"}, "channels": {"telegram": {}}}, "who is speaking"),
        ({"meta": {"lastTouchedVersion": "2026.3.13"}}, "too old"),
        ({"session": {"groupScope": "main"}}, "routes groups"),
    ],
)
def test_says_what_in_openclaws_config_keeps_memories_back(openmem, write, config, advice):
    assert advice not in openmem("setup", "--yes", "--only", "openclaw").text
    write(".openclaw/openclaw.json", config)
    assert advice in openmem("setup", "--yes", "--only", "openclaw").text


@pytest.mark.parametrize(
    ("flags", "answers", "reduced", "is_imported"),
    [
        ((), "c\nn\ny\nn\ny\n", ("openclaw", "codex"), True),
        ((), "y\n", ("openclaw",), False),
        (("--yes",), "", ("openclaw",), False),
    ],
)
def test_takes_just_the_extras_that_are_chosen(
    openmem, hosts, write, monkeypatch, flags, answers, reduced, is_imported
):
    write(".openclaw/workspace/MEMORY.md", "- Dana sails a Folkboat.\n")
    monkeypatch.setattr("sys.stdin", io.StringIO(answers))
    status, text = openmem("setup", *flags)
    assert (status, text.count("Go ahead?"), load_settings().reduce) == (0, 1 - len(flags), reduced)
    assert ("Folkboat" in openmem("list").text) == is_imported == ("openmem import" not in text)


def test_breaking_off_among_the_extras_changes_nothing(openmem, hosts, tree, monkeypatch):
    before = tree()
    monkeypatch.setattr("sys.stdin", io.StringIO("c\ny\n"))
    assert (openmem("setup").status, tree()) == (1, before)


def test_an_included_section_is_edited_in_its_own_file(openmem, write):
    config = write(".openclaw/openclaw.json", "{plugins: {$include: './plugins.json5'}}")
    included = write(".openclaw/plugins.json5", "{allow: ['x']}")
    openmem("setup", "--yes", "--only", "openclaw")
    assert json5.loads(config.read_text())["plugins"] == {"$include": "./plugins.json5"}
    assert json5.loads(included.read_text())["allow"] == ["x", "openmem"]
    openmem("uninstall", "--yes")
    assert included.read_text() == "{allow: ['x']}"


@pytest.mark.parametrize("config", ["{channels: null, bindings: null}", "{channels: {a: {allowFrom: 1}}, session: 1}"])
def test_odd_sections_that_it_only_reads_do_not_stop_it(openmem, write, config):
    write(".openclaw/openclaw.json", config)
    assert openmem("setup", "--yes", "--only", "openclaw").status == 0


@pytest.mark.parametrize("command", [["openmem", "mcp"], ["python3", "/skills/openmem/scripts/server.py"]])
def test_updating_our_server_keeps_the_keys_that_the_person_added(openmem, write, command):
    server = {"command": command[0], "args": command[1:], "alwaysLoad": True}
    config = write(".claude.json", {"mcpServers": {"openmem": server}})
    openmem("setup", "--yes", "--only", "claude-code")
    server = json.loads(config.read_text())["mcpServers"]["openmem"]
    assert (server["command"], server["alwaysLoad"]) == (sys.executable, True)
