"""Installing as a new user does: from a bare clone, a wheel or a git URL, on each supported Python."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.transcripts import write

pytestmark = pytest.mark.e2e
ROOT = Path(__file__).parents[2]
REAL_HOME = Path.home()


def python(version):
    """Find an interpreter on PATH, or among pyenv's."""
    folders = [*REAL_HOME.glob(f".pyenv/versions/{version}.*/bin"), *map(Path, os.get_exec_path())]
    found = [path for folder in folders if (path := folder / f"python{version}").exists() and "shims" not in path.parts]
    return found[0] if found else pytest.skip(f"Python {version} is not installed")


def sh(*words, check=True, **env):
    env = os.environ | {"PIP_CACHE_DIR": str(ROOT / ".e2e/pip"), "UV_CACHE_DIR": str(ROOT / ".e2e/uv")} | env
    done = subprocess.run(list(map(str, words)), env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


@pytest.fixture
def clone(tmp_path):
    sh("git", "clone", "--quiet", ROOT, tmp_path / "a clone")
    return tmp_path / "a clone"


def assert_it_works(home, *openmem):
    assert "port 8443" in sh(*openmem, "compress", "--demo").stdout
    write("claude-code", home, ["Remember that we indent with tabs."], folder=home)
    sh(*openmem, "setup", "--yes", "--only", "claude-code")
    assert "openmem" in (home / ".claude/settings.json").read_text()
    sh(*openmem, "compress")
    assert "indent with tabs" in sh(*openmem, "context").stdout
    sh(*openmem, "uninstall", "--yes")


@pytest.mark.parametrize(("version", "origin"), [("3.11", "wheel"), ("3.13", "git")])
def test_pip_installs_it_outside_the_checkout(home, tmp_path, clone, version, origin):
    sh(python(version), "-m", "venv", tmp_path / "env")
    pip = (tmp_path / "env/bin/python", "-m", "pip")
    if origin == "wheel":
        sh(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, clone)

    sh(*pip, "install", next(tmp_path.glob("*.whl")) if origin == "wheel" else f"git+{clone.as_uri()}")

    assert_it_works(home, tmp_path / "env/bin/openmem")
    assert next(tmp_path.glob("env/lib/*/site-packages/openmem/web/templates/*.html"))
    ships_models = "from openmem.inference.encoder import is_available; print(is_available())"
    assert sh(tmp_path / "env/bin/python", "-I", "-c", ships_models).stdout == "True\n"


@pytest.mark.parametrize("tool", [("pipx", "install"), ("uv", "tool", "install")])
def test_a_tool_installer_gives_the_command(home, tmp_path, clone, tool):
    sh(sys.executable, "-m", "venv", tmp_path / "env")
    sh(tmp_path / "env/bin/pip", "install", tool[0])

    sh(tmp_path / "env/bin" / tool[0], *tool[1:], "--python", python("3.11"), f"git+{clone.as_uri()}")

    assert_it_works(home, home / ".local/bin/openmem")


def test_the_scripts_install_once_and_again_when_the_source_changes_and_outlive_a_failure(home, clone):
    def installs(version, script="mem.py", *words):
        return "Installing OpenMem" in sh(python(version), clone / "scripts" / script, *words).stderr

    assert installs("3.11", "auto_compress.py", "--demo")
    assert not installs("3.11", "compress.py", "--json", "pending")
    assert_it_works(home, python("3.11"), clone / "scripts/mem.py")
    source = clone / "openmem/__init__.py"
    source.write_text(source.read_text().replace('__version__ = "', '__version__ = "9'))
    assert installs("3.11")
    assert "OpenMem 9" in sh(python("3.11"), clone / "scripts/mem.py", "--version").stdout
    assert not installs("3.13", "setup.py", "--dry-run")
    source.touch()
    offline = sh(python("3.13"), clone / "scripts/uninstall.py", "--yes", PIP_NO_INDEX="1")
    assert ("Check the network" in offline.stderr, "rm -r" in offline.stdout) == (True, True)


def test_without_onnx_runtime_it_works_and_doctor_says_what_is_missing(home, clone, monkeypatch):
    monkeypatch.setenv("OPENMEM_WITHOUT_ONNX", "1")
    monkeypatch.delenv("OPENMEM_EXTRACTOR")
    openmem = (python("3.12"), clone / "scripts/mem.py")
    assert_it_works(home, *openmem)
    assert "own models are off" in sh(*openmem, "doctor", check=False).stdout


def test_too_old_a_python_finds_a_newer_one_or_says_what_to_install(home, clone):
    script = (python("3.9"), clone / "scripts/mem.py", "--version")

    lonely = sh(*script, check=False, PATH=str(home))

    if lonely.returncode:  # Otherwise this machine has a newer one in one of the usual folders.
        assert "needs Python 3.11 or newer" in lonely.stderr
    assert sh(*script, PATH=str(python("3.11").parent)).stdout.startswith("OpenMem")
