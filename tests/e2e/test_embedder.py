"""The default embedder, downloaded and run."""

import subprocess
import sys

import pytest
from huggingface_hub import constants

from openmem.inference.embedder import download_embedder, load_embedder, model_folder
from tests.e2e.programs import CACHE

pytestmark = pytest.mark.e2e


@pytest.fixture(autouse=True)
def downloaded(settings, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(CACHE / "huggingface"))
    download_embedder(settings)


def test_it_finds_a_paraphrase_and_is_silent_about_anything_else(mem):
    for note in ("User's physician is Dr Okafor.", "The linter runs before each commit.", "我每个周末都去游泳。"):
        mem.add(note)
    assert [memory.content for memory in mem.search("who is my doctor")] == ["User's physician is Dr Okafor."]
    assert mem.search("bronze age shipwrecks") == mem.search("火山爆发") == []


@pytest.mark.parametrize("text", ["What's in src/MyApp.kt?\n[MASK] telecommunications", "Crème brûlée’s", "x" * 150])
def test_the_quick_tokenizer_agrees_with_the_whole_one(settings, text):
    assert list(load_embedder(settings).embed([text])[0]) == list(load_embedder(settings).embed([text] * 9)[0])


def test_downloading_again_repairs_a_damaged_model(settings):
    (model_folder(settings) / "model.onnx").write_text("damaged")
    download_embedder(settings)
    assert len(load_embedder(settings).embed(["A text."])[0]) == 384
    assert {file.stat().st_mode & 0o777 for file in model_folder(settings).iterdir()} == {0o600}


def test_the_runtime_keeps_no_telemetry(settings, home):
    command = [sys.executable, "-c", "import openmem; openmem.OpenMem().add('The office is in Leeds.')"]
    subprocess.run(["env", "-u", "ORT_DISABLE_TELEMETRY", *command], check=True)
    assert not list(home.rglob("Microsoft"))
