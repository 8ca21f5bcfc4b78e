"""Every dependency has a wheel on each supported system and Python, by what the package index holds today."""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from scripts import _dependencies
from tests.e2e.programs import CACHE

pytestmark = pytest.mark.e2e
PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
DECLARED = PROJECT["tool"]["hatch"]["metadata"]["hooks"]["custom"]
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
# Each system, its macOS release, and the newest Python on which it gets ONNX Runtime.
SYSTEMS = [
    ("x86_64-manylinux_2_28", "", "3.14"),
    ("aarch64-manylinux_2_28", "", "3.14"),
    ("x86_64-unknown-linux-musl", "", ""),
    ("aarch64-unknown-linux-musl", "", ""),
    ("x86_64-apple-darwin", "13.0", "3.13"),
    ("x86_64-apple-darwin", "15.0", "3.13"),
    ("aarch64-apple-darwin", "13.0", "3.13"),
    ("aarch64-apple-darwin", "14.0", "3.14"),
]


def resolve(requirements, system, python, macos=""):
    options = ("--only-binary", ":all:", "--python-platform", system, "--python-version", python)
    return subprocess.run(
        [sys.executable, "-m", "uv", "pip", "compile", "--no-header", *options, "-"],
        input="\n".join(requirements),
        env=os.environ | {"UV_CACHE_DIR": str(CACHE / "uv"), "MACOSX_DEPLOYMENT_TARGET": macos},
        capture_output=True,
        text=True,
    )


def dependencies_on(monkeypatch, system, python, macos):
    """Return what a build on that machine declares."""
    monkeypatch.setattr("platform.mac_ver", lambda: (macos,))
    monkeypatch.setattr("platform.libc_ver", lambda: ("glibc" if "manylinux" in system else "",))
    monkeypatch.setattr(_dependencies, "sys", SimpleNamespace(version_info=tuple(map(int, python.split(".")))))
    metadata = {}
    _dependencies.Dependencies(".", DECLARED).update(metadata)
    return metadata["dependencies"]


def test_everything_has_a_wheel(monkeypatch):
    with ThreadPoolExecutor(10) as pool:  # The time goes on waiting for the index.
        runs = {
            (system, macos, python, python <= newest_with_onnx): pool.submit(
                resolve, dependencies_on(monkeypatch, system, python, macos), system, python, macos
            )
            for system, macos, newest_with_onnx in SYSTEMS
            for python in PYTHONS
        }
    assert {case: run.result().stderr for case, run in runs.items() if run.result().returncode} == {}
    assert [case for case, run in runs.items() if ("onnxruntime==" in run.result().stdout) != case[-1]] == []


def test_the_check_fails_where_a_wheel_is_missing():
    done = resolve([DECLARED["onnx"]], "x86_64-unknown-linux-musl", "3.12")
    assert (done.returncode, "onnxruntime" in done.stderr) == (1, True)
