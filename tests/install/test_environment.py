"""The scripts' private environment, with stand-ins for venv and pip."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
# As the base interpreter it makes an environment with a link to itself, which then plays pip and OpenMem.
PYTHON = """#!/bin/sh
case "$*" in
    "-m venv"*) /bin/mkdir -p "$4/bin"; /bin/ln -s "$0" "$4/bin/python"; echo "#!$4/bin/python" > "$4/bin/pip" ;;
    *"pip install"*) [ -z "$PIP_SAYS" -o -n "$OPENMEM_WITHOUT_ONNX" ] || { echo "$PIP_SAYS"; exit 1; }
        echo "$RELEASE$OPENMEM_WITHOUT_ONNX" > "${0%/*}/release" ;;
    *import*) [ "$(/bin/cat "${0%/*}/release")" != broken ] ;;
esac
"""


@pytest.fixture
def building(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    return __import__("_environment")


@pytest.fixture
def install(building, programs, home, monkeypatch):
    """Return a function that installs a release over the last, and gives the one that is then in use."""
    (programs / "python").write_text(PYTHON)
    (programs / "python").chmod(0o700)
    monkeypatch.setattr(building, "find_python", lambda: str(programs / "python"))
    environment = home / "environments/ours"

    def install(release, pip_says=""):
        monkeypatch.setenv("RELEASE", release)
        monkeypatch.setenv("PIP_SAYS", pip_says)
        (environment / "built-from").unlink(missing_ok=True)
        building.install(str(environment))
        assert sorted(os.listdir(environment.parent)) == ["ours", "ours.lock"]
        assert (environment / "bin/pip").read_text() == f"#!{environment}/bin/python\n"
        return (environment / "bin/release").read_text().strip()

    return install


def test_a_new_release_replaces_the_old_and_is_then_current(install, building, home):
    assert (install("first"), install("second")) == ("first", "second")
    assert building.is_current(str(home / "environments/ours"))


@pytest.mark.parametrize(
    ("release", "pip_says", "remedy"),
    [
        ("second", "No matching distribution found for hatchling", "Check the network"),
        ("second", "[Errno 28] No space left on device", "disk space"),
        ("second", "Failed building wheel for msgspec", "no wheel here"),
        ("broken", "", "does not start"),
    ],
)
def test_a_failed_install_says_why_and_keeps_the_working_one(install, capsys, release, pip_says, remedy):
    with pytest.raises(SystemExit, match=remedy):
        install(release, pip_says)
    install("first")
    assert install(release, pip_says) == "first"
    assert remedy in capsys.readouterr().err


def test_a_switch_that_was_cut_short_is_undone(install, home):
    install("first")
    (home / "environments/ours").rename(home / "environments/ours.old")
    assert install("second", "offline") == "first"


def test_it_does_without_onnx_runtime_where_that_has_no_wheel(install):
    assert install("without onnx=", "No matching distribution found for onnxruntime>=1.20") == "without onnx=1"


@pytest.mark.parametrize(
    ("running", "others", "chosen"),
    [(15, [12, 13], 13), (15, [], 15), (12, [13], 12), (9, [11, 15], 11), (9, [15], 15), (16, [15], 15)],
)
def test_it_prefers_a_python_that_has_every_wheel(building, programs, monkeypatch, running, others, chosen):
    for minor in others:
        (programs / f"python3.{minor}").write_text("#!/bin/sh\n")
        (programs / f"python3.{minor}").chmod(0o700)
    monkeypatch.setattr(building, "USUAL_FOLDERS", [])
    monkeypatch.setattr(building, "sys", SimpleNamespace(version_info=(3, running), executable=f"python3.{running}"))
    assert Path(building.find_python()).name == f"python3.{chosen}"


def test_windows_gets_a_line_that_names_wsl():
    code = "import os, _launcher; os.name = 'nt'; _launcher.hand_over()"
    done = subprocess.run([sys.executable, "-c", code], cwd=SCRIPTS, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "WSL" in done.stderr) == (1, 1, True)
