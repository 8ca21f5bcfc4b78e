import json
import os
import sqlite3
from collections import namedtuple

import pytest
from hypothesis import settings as hypothesis_settings

from openmem import OpenMem
from openmem.cli.main import main
from openmem.settings import load_settings

pytest_plugins = ["tests.sharing"]
pytest.register_assert_rewrite("tests.faults")
hypothesis_settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
hypothesis_settings.load_profile("seeded")

REDIRECTING = (
    "OPENMEM_",
    "XDG_",
    "OPENCLAW_",
    "CLAUDE_",
    "CODEX_",
    "GEMINI_",
    "OLLAMA_",
    "COPILOT_",
    "PI_",
    "OPENCODE_",
)


def pytest_report_header():
    return f"SQLite {sqlite3.sqlite_version}"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch home, so that no test can reach a real transcript, database or model."""
    home = tmp_path / "home"
    home.mkdir()
    for name in [name for name in os.environ if name.startswith(REDIRECTING)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("OPENMEM_EXTRACTOR", "heuristic")
    monkeypatch.chdir(home)
    return home


@pytest.fixture
def settings(home):
    return load_settings()


@pytest.fixture
def mem(home):
    with OpenMem() as memory:
        yield memory


class Printed(namedtuple("Printed", "status out err")):
    @property
    def records(self):
        return [json.loads(line) for line in self.out.split("\n")[:-1]]


@pytest.fixture
def run(capsys):
    """Run `openmem` in this process."""

    def run(*words):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, words)))
        return Printed(ended.value.code or 0, *capsys.readouterr())

    return run
