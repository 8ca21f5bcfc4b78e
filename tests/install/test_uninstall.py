import json

import pytest


def test_puts_every_config_back_byte_for_byte_and_keeps_the_database(openmem, hosts, tree, settings, programs):
    (programs / "crontab.table").write_text("@daily theirs\n")
    before = tree()
    openmem("setup", "--yes")
    openmem("setup", "--yes")
    status, text = openmem("uninstall", "--yes")
    assert tree() == before | {settings.config.parent: False}
    assert (programs / "crontab.table").read_text() == "@daily theirs\n"
    assert (status, settings.db.exists()) == (0, True)
    assert str(settings.db) in text
    assert "sessions restore" in text


@pytest.mark.parametrize("part", ["openclaw", "claude-code", "claude-desktop", "codex", "gemini-cli"])
def test_removes_the_files_and_folders_that_setup_made(openmem, tree, part):
    openmem("setup", "--yes", "--only", part)
    openmem("uninstall", "--yes")
    assert {path.name for path in tree()} <= {".config", "openmem"}


def test_keeps_what_the_person_added_since_even_beside_our_hook(openmem, hosts, home, write):
    openmem("setup", "--yes")
    claude = json.loads((home / ".claude/settings.json").read_text())
    claude["hooks"]["UserPromptSubmit"][0]["hooks"].append({"type": "command", "command": "beside"})
    claude["permissions"]["allow"].append("Bash")
    path = write(".claude/settings.json", claude)
    codex = home / ".codex/config.toml"
    codex.write_text(codex.read_text() + "\n# Later.\n[tui]\nx = 1\n")
    openmem("uninstall", "--yes")
    claude = json.loads(path.read_text())
    assert claude["hooks"]["UserPromptSubmit"] == [{"hooks": [{"type": "command", "command": "beside"}]}]
    assert claude["permissions"] == {"allow": ["Bash"]}
    assert codex.read_bytes() == hosts[codex] + b"\n# Later.\n[tui]\nx = 1\n"


def test_finds_every_profile_though_its_variable_is_no_longer_set(openmem, home, monkeypatch):
    for profile in ("one", "two"):
        monkeypatch.setenv("OPENCLAW_STATE_DIR", str(home / "profiles" / profile))
        openmem("setup", "--yes", "--only", "openclaw")
    monkeypatch.delenv("OPENCLAW_STATE_DIR")
    assert len(list(home.glob("profiles/*/openclaw.json"))) == 2
    openmem("uninstall", "--yes")
    assert not (home / "profiles").exists()


def test_knows_its_entries_by_their_mark_when_the_record_is_lost(openmem, hosts, settings, programs):
    openmem("setup", "--yes")
    settings.config.with_name("installed.json").unlink()
    openmem("uninstall", "--yes")
    assert [path for path in [*hosts, programs / "crontab.table"] if "openmem" in path.read_text()] == []


def test_leaves_a_server_of_the_same_name_that_setup_did_not_add(openmem, write, tree):
    write(".gemini/settings.json", {"mcpServers": {"openmem": {"command": "theirs"}}})
    before = tree()
    assert "Nothing was set up" in openmem("uninstall", "--yes").text
    assert tree() == before


def test_keeps_the_plugin_while_a_config_that_names_it_cannot_be_edited(openmem, hosts, home):
    openmem("setup", "--yes")
    config = home / ".openclaw/openclaw.json"
    sound = config.read_text()
    config.write_text(sound + "}")
    assert openmem("uninstall", "--yes").status == 1
    assert (home / ".openclaw/hooks/openmem/plugin.js").exists()
    config.write_text(sound)
    assert openmem("uninstall", "--yes").status == 0
    assert config.read_bytes() == hosts[config]


def test_a_dry_run_changes_nothing(openmem, hosts, tree):
    openmem("setup", "--yes")
    before = tree()
    assert "Remove the hourly job" in openmem("uninstall", "--dry-run").text
    assert tree() == before


def test_keeps_a_permission_that_was_there_before_setup(openmem, write):
    path = write(".claude/settings.json", {"permissions": {"allow": ["mcp__openmem__memory_search"]}})
    before = path.read_bytes()
    for _ in range(2):
        openmem("setup", "--yes", "--only", "claude-code")
    openmem("uninstall", "--yes")
    assert path.read_bytes() == before


def test_keeps_a_link_whose_target_setup_made(openmem, home):
    link = home / ".gemini/settings.json"
    link.parent.mkdir()
    link.symlink_to(home / "gemini.json")
    openmem("setup", "--yes", "--only", "gemini-cli")
    openmem("uninstall", "--yes")
    assert (link.is_symlink(), link.read_text()) == (True, "{}\n")


def test_names_the_database_that_setup_was_given(openmem, home):
    openmem("setup", "--yes", "--only", "codex", "--db", home / "other.db")
    assert f"Kept: {home / 'other.db'}" in openmem("uninstall", "--yes").text


@pytest.mark.parametrize(
    ("mark", "command"),
    [
        ("built-from", "rm -r"),
        ("pipx_metadata.json", "pipx un"),
        ("uv-receipt.toml", "uv tool"),
        ("other", "-m pip un"),
    ],
)
def test_says_how_to_remove_the_program_as_it_was_installed(openmem, write, monkeypatch, mark, command):
    monkeypatch.setattr("sys.executable", str(write(f"env/{mark}", "").with_name("bin") / "python"))
    assert command in openmem("uninstall", "--yes").text
