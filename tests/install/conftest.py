import json
from typing import NamedTuple

import pytest

from openmem.cli.main import main
from openmem.install import launch
from tests.install.fake_programs import write_fake_programs


class Result(NamedTuple):
    status: int
    text: str


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The only folder on PATH, so that no test can reach a real scheduler or host."""
    folder = tmp_path / "bin"
    write_fake_programs(folder, "crontab")
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("OPENMEM_EMBEDDER", "off")
    return folder


@pytest.fixture
def starts_unchecked(monkeypatch):
    """Saves starting a second Python for every setup."""
    monkeypatch.setattr(launch, "check_starts", lambda launch: None)


@pytest.fixture
def openmem(capsys, starts_unchecked):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        return Result(ended.value.code or 0, "".join(capsys.readouterr()))

    return run


@pytest.fixture
def write(home):
    def write(name, content):
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=2)).encode())
        return path

    return write


@pytest.fixture
def hosts(write, programs):
    """Every host, each with entries and comments of its own. Maps each config file to its bytes."""
    write_fake_programs(programs, "openclaw")
    theirs = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "theirs"}]}]}}
    files = [
        write(".openclaw/openclaw.json", "// Mine.\n{gateway: {port: 1,}, /* too */ plugins: {allow: ['x']},}\n"),
        write(".claude/settings.json", theirs | {"permissions": {"allow": []}}),
        write(".claude.json", {"numStartups": 3, "mcpServers": {"theirs": {"command": "x"}}}),
        write(".config/Claude/claude_desktop_config.json", "{}"),
        write(".codex/hooks.json", theirs),
        write(".codex/config.toml", '# Mine.\nmodel = "m"  # too\n\n[mcp_servers.theirs]\ncommand = "x"\n'),
        write(".gemini/settings.json", '{\r\n\t"theme": "Dracula" // Mine.\r\n}\r\n'),
        write(".config/opencode/opencode.jsonc", '{\n  // Mine.\n  "mcp": {"theirs": {"type": "remote"},},\n}\n'),
        write(".copilot/mcp-config.json", {"mcpServers": {"theirs": {"command": "x"}}}),
        write(".pi/agent/mcp.json", {"mcpServers": {"theirs": {"command": "x"}}}),
        write(".cursor/hooks.json", {"version": 1, "hooks": {"stop": [{"command": "theirs"}]}}),
    ]
    return {path: path.read_bytes() for path in files}


@pytest.fixture
def tree(home):
    """Return a function that reads every file under the home folder, but for the database's."""
    return lambda: {
        path: path.is_file() and path.read_bytes() for path in home.rglob("*") if ".local" not in path.parts
    }
