import os
import subprocess
import sys

import pytest

from openmem.errors import ModelFailed
from openmem.inference.ollama import LocalOllama, embed, server_url
from tests.fake_ollama import FakeOllama, model


@pytest.fixture
def ollama(monkeypatch):
    with FakeOllama() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.host)
        server.answer = {"fine": True}
        yield server


def ask(name="qwen3:4b-instruct", **options):
    return LocalOllama(**options).chat(name, "Answer.", "private words", {"type": "object"})


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("localhost", "http://localhost:11434"),
        ("http://localhost", "http://localhost:80"),
        ("0.0.0.0:7000", "http://127.0.0.1:7000"),
        (":7000", "http://127.0.0.1:7000"),
        ("[::]:7000", "http://[::1]:7000"),
    ],
)
def test_addresses_of_this_machine_are_understood(monkeypatch, given, url):
    monkeypatch.setenv("OLLAMA_HOST", given)
    assert server_url() == url


@pytest.mark.parametrize(
    "given", ["gpu.invalid", "localhost.invalid", "localhost@gpu.invalid", "localhost:x", "ftp://"]
)
def test_other_machines_and_malformed_addresses_are_refused(monkeypatch, given):
    monkeypatch.setenv("OLLAMA_HOST", given)
    with pytest.raises(ModelFailed, match="OLLAMA_HOST"):
        server_url()


def test_another_machine_is_accepted_when_chosen_for_openmem():
    assert server_url("gpu.invalid") == "http://gpu.invalid:11434"


def test_a_chat_pins_every_limit_and_the_local_model(ollama):
    assert ask() == {"fine": True}
    [sent] = ollama.chats
    assert sent["model"] == "qwen3:4b-instruct:local"
    assert (sent["truncate"], sent["shift"], sent["think"], sent["format"]) == (False, False, False, {"type": "object"})
    assert sent["options"] == {"num_ctx": 8192, "num_predict": 1500, "temperature": 0, "repeat_penalty": 1.0}


def test_an_old_server_gets_the_plain_name(ollama):
    ollama.version = "0.12.6"
    ask()
    assert ollama.chats[0]["model"] == "qwen3:4b-instruct"


@pytest.mark.parametrize(
    "remote",
    [
        model("big:cloud"),
        model("big:120b-cloud"),
        model("innocent:latest", remote_host="https://cloud.invalid"),
        model("stub:latest", details={"format": ""}),
    ],
)
def test_no_text_reaches_a_remote_model(ollama, remote):
    ollama.models.append(remote)
    for send in (lambda: ask(remote["name"]), lambda: embed(remote["name"], ["private words"])):
        with pytest.raises(ModelFailed, match="no local model"):
            send()
    assert "private" not in str(ollama.requests)


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_proxies_and_api_keys_in_the_environment_are_ignored(ollama, scheme):
    code = "from openmem.inference.ollama import embed; embed('all-minilm', ['words'])"
    with FakeOllama() as proxy:
        names = dict.fromkeys(("HTTP_PROXY", "http_proxy", "ALL_PROXY"), f"{scheme}://{proxy.host}")
        env = os.environ | names | {"NO_PROXY": "", "no_proxy": "", "OLLAMA_API_KEY": "key"}
        subprocess.run([sys.executable, "-c", code], env=env, check=True)
    assert not proxy.requests
    assert ollama.requests[-1][0] == "/api/embed"
    assert not any("Authorization" in headers for _, headers, _ in ollama.requests)


@pytest.mark.parametrize("fault", ["hang", "drop", "redirect", 400, 500])
def test_a_broken_exchange_is_a_model_failure(ollama, fault):
    ollama.fault = fault
    with pytest.raises(ModelFailed, match="Ollama at"):
        ask(timeout=0.3 if fault == "hang" else 30)
    assert "/elsewhere" not in [path for path, _, _ in ollama.requests]


@pytest.mark.parametrize("answer", ["", "Rate limit reached.", '<think>maybe {"keep": true}', "[1]", '{"keep": tr'])
def test_an_answer_that_is_no_json_object_is_a_failure(ollama, answer):
    ollama.answer = answer
    with pytest.raises(ModelFailed, match="JSON"):
        ask()


def test_json_after_reasoning_or_in_a_fence_is_read(ollama):
    ollama.answer = '<think>hm</think>\n```json\n{"fine": true}\n```'
    assert ask() == {"fine": True}


def test_an_answer_that_ollama_files_under_thinking_is_read(ollama):
    ollama.field = "thinking"
    assert ask() == {"fine": True}


def test_an_answer_that_was_cut_short_is_a_failure(ollama):
    ollama.done_reason = "length"
    with pytest.raises(ModelFailed, match="cut short"):
        ask()


def test_embedding_gives_a_vector_for_each_text(ollama):
    assert embed("all-minilm", ["green tea", "rust"]) == [ollama.vector("green tea"), ollama.vector("rust")]
    ollama.vector = lambda text: []
    with pytest.raises(ModelFailed, match="one vector"):
        embed("all-minilm", ["rust"])
