"""The job, through a real Ollama server and a real model. E2E_MODEL=1.7B picks the larger of the two models.

Needs micromamba. Run with `-s` to see what was stored.
"""

import json
import os
import platform
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import ollama
import pytest
from filelock import FileLock
from huggingface_hub import snapshot_download

from openmem import OpenMem
from openmem.errors import ModelFailed
from openmem.extraction.choose import choose_model
from openmem.extraction.rewriting import Rewriter
from openmem.inference.ollama import LocalOllama
from openmem.settings import load_settings
from tests.e2e.programs import CACHE
from tests.e2e.sandbox import wait_for

pytestmark = pytest.mark.e2e

FOLDER = CACHE / "ollama"
OLLAMA = FOLDER / "env/bin/ollama"
SIZE = os.environ.get("E2E_MODEL", "135M")
MODEL = f"smollm2-{SIZE.lower()}"
EMBEDDER = "minilm"
# One thread, because two crawl whenever a core is busy.
MODELFILE = '''FROM ./model.gguf
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''
CONVERSATION = [
    ("user", "the importer test is red again, have a look"),
    ("assistant", "It was an outdated fixture. Shall I push the fix to main?"),
    ("user", "no. we never push to main on fridays, support is short staffed"),
    ("assistant", "I opened a pull request."),
    ("user", "our broker is rabbitmq on port 6000"),
    ("assistant", "Connecting to port 6000."),
    ("user", "find us a lunch place. btw my daughter ines is allergic to cashews, she carries an epipen"),
    ("assistant", "The noodle bar lists its allergens."),
    ("user", "haha nice, thanks"),
]


def execute(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def install():
    if not OLLAMA.exists():
        build = "ollama=0.24.0=cpu*" if platform.system() == "Linux" else "ollama=0.24.0"
        execute("micromamba", "create", "-y", "-q", "-p", FOLDER / "env", "-c", "conda-forge", build)
    if not (FOLDER / "venv/bin/gguf-new-metadata").exists():
        execute(sys.executable, "-m", "venv", FOLDER / "venv")
        execute(FOLDER / "venv/bin/pip", "-q", "install", "gguf")


def import_model(env):
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        files = ["model.safetensors", "config.json", "generation_config.json", "tokenizer*.json", "special_tokens*"]
        snapshot_download(f"HuggingFaceTB/SmolLM2-{SIZE}-Instruct", local_dir=f"{scratch}/raw", allow_patterns=files)
        Path(scratch, "raw/Modelfile").write_text("FROM .")
        execute(OLLAMA, "create", "raw", *(["-q", "q8_0"] if SIZE == "1.7B" else []), cwd=f"{scratch}/raw", env=env)
        blob = execute(OLLAMA, "show", "raw", "--modelfile", env=env).partition("\nFROM ")[2].partition("\n")[0]
        # Ollama's converter gives SmolLM2 the wrong pre-tokenizer.
        execute(
            FOLDER / "venv/bin/gguf-new-metadata",
            "--pre-tokenizer",
            "smollm",
            "--force",
            blob,
            "model.gguf",
            cwd=scratch,
        )
        Path(scratch, "Modelfile").write_text(MODELFILE)
        execute(OLLAMA, "create", MODEL, cwd=scratch, env=env)
        execute(OLLAMA, "rm", "raw", env=env)


def import_embedder(host):
    names = ["model.safetensors", "config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"]
    names += ["modules.json", "1_Pooling/config.json"]
    client = ollama.Client(host, trust_env=False)
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        snapshot_download("sentence-transformers/all-MiniLM-L6-v2", local_dir=scratch, allow_patterns=names)
        client.create(EMBEDDER, files={name: client.create_blob(f"{scratch}/{name}") for name in names})


class Server:
    """A server of our own, on a free port. It leads a process group, which also holds its model runners."""

    def __init__(self, log):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.host = f"127.0.0.1:{free.getsockname()[1]}"
        self.log = log
        self.env = {
            "HOME": f"{FOLDER}/home",
            "OLLAMA_MODELS": f"{FOLDER}/models",
            "OLLAMA_HOST": self.host,
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_DEBUG": "1",
        }

    def start(self):
        with open(self.log, "wb") as log:
            self.process = subprocess.Popen([OLLAMA, "serve"], env=self.env, stdout=log, stderr=log, process_group=0)
        while subprocess.run([OLLAMA, "list"], env=self.env, capture_output=True).returncode:
            assert self.process.poll() is None, f"Ollama did not start; see {self.log}."
            time.sleep(0.3)

    def signal_mid_reply(self, number):
        wait_for(lambda: b"completion request" in self.log.read_bytes(), seconds=60)
        os.killpg(self.process.pid, number)

    def stop(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@contextmanager
def serving(log):
    server = Server(log)
    try:
        server.start()
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="module")
def host():
    (FOLDER / "home").mkdir(parents=True, exist_ok=True)
    with FileLock(FOLDER / "lock"):
        install()
        with serving(FOLDER / "serve.log") as server:
            listing = execute(OLLAMA, "list", env=server.env)
            if MODEL not in listing:
                import_model(server.env)
            if EMBEDDER not in listing:
                import_embedder(server.host)
            yield server.host


def write_transcript(home, name="chat", conversation=CONVERSATION, day=11):
    path = home / f".openclaw/agents/main/sessions/{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    records = [{"type": "session", "version": 3, "id": name, "timestamp": f"2026-03-{day}T09:59:00.000Z"}]
    for at, (role, text) in enumerate(conversation):
        link = {"id": f"{day}{at:06}", "parentId": f"{day}{at - 1:06}" if at else None}
        message = {"role": role, "content": [{"type": "text", "text": text}]}
        records.append(
            {"type": "message", "message": message, "timestamp": f"2026-03-{day}T10:{at:02}:00.000Z", **link}
        )
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    written = datetime(2026, 3, day, 11, tzinfo=UTC).timestamp()
    os.utime(path, (written, written))
    return path


def test_the_job_extracts_through_a_real_model(host, home):
    write_transcript(home)
    env = os.environ | {"OLLAMA_HOST": host, "OPENMEM_EXTRACTOR": "ollama", "OPENMEM_MODEL": MODEL}
    execute(sys.executable, "-m", "openmem", "compress", "--force", env=env)
    export = execute(sys.executable, "-m", "openmem", "export", "--format", "json", env=env)
    memories = [json.loads(line) for line in export.splitlines()]
    for memory in memories:
        print("live   " if memory["superseded_by"] is None else "history", memory["content"])

    live = [memory["content"].lower() for memory in memories if memory["superseded_by"] is None]
    assert {memory["source"] for memory in memories} == {"extracted:ollama"}
    for words in (("never", "main", "fridays"), ("rabbitmq", "6000"), ("ines", "cashews")):
        assert any(all(word in memory for word in words) for memory in live)


def test_a_prompt_past_the_context_is_refused_and_not_cut(host):
    with pytest.raises(ModelFailed, match="HTTP 400"):
        LocalOllama(host).chat(MODEL, "Answer.", "many words " * 6000, {"type": "object"})


@pytest.mark.usefixtures("host")
@pytest.mark.parametrize("number", [signal.SIGSTOP, signal.SIGKILL], ids=["frozen", "killed"])
def test_a_server_lost_mid_reply_costs_nothing(number, home, tmp_path, monkeypatch, run):
    transcript = write_transcript(home)
    write_transcript(home, "latest", [("user", "hi")], day=12)
    original = transcript.read_bytes()
    with serving(tmp_path / "serve.log") as server, ThreadPoolExecutor() as pool:
        for name, value in {"OLLAMA_HOST": server.host, "OPENMEM_EXTRACTOR": "ollama", "OPENMEM_MODEL": MODEL}.items():
            monkeypatch.setenv(name, value)
        with monkeypatch.context() as impatient:
            impatient.setattr("openmem.extraction.choose.LocalOllama", partial(LocalOllama, timeout=20))
            signalled = pool.submit(server.signal_mid_reply, number)
            failed = run("compress", "--force")
            signalled.result()
        assert failed.status != 0
        assert ("ReadTimeout" if number == signal.SIGSTOP else "RemoteProtocolError") in failed.out + failed.err
        assert "chat" in run("sessions", "pending", "--json").out
        assert {memory["source"] for memory in run("export", "--format", "json").records} == {"extracted:builtin"}
        assert transcript.read_bytes() == original

        if number == signal.SIGSTOP:
            os.killpg(server.process.pid, signal.SIGCONT)
        else:
            server.stop()
            server.start()
        assert run("compress", "--force").status == 0
    assert {memory["source"] for memory in run("export", "--format", "json").records} == {"extracted:ollama"}
    assert "chat" not in run("sessions", "pending", "--json").out
    assert transcript.read_bytes().count(b"\n") == 1


def test_an_ollama_embedder_finds_a_paraphrase(host, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", host)
    monkeypatch.setenv("OPENMEM_EMBEDDER", f"ollama:{EMBEDDER}")
    with OpenMem() as mem:
        for note in ("User's physician is Dr Okafor.", "The linter runs before each commit.", "User plays the oboe."):
            mem.add(note)
        assert mem.search("who is my doctor")[0].content == "User's physician is Dr Okafor."
        assert mem.search("bronze age shipwrecks") == []
    monkeypatch.setenv("OPENMEM_EMBEDDER", "off")
    with OpenMem() as mem:
        assert mem.search("who is my doctor") == []


def test_a_weak_model_is_not_let_judge(host):
    assert isinstance(choose_model(load_settings(extractor="ollama", ollama_host=host, model=MODEL)), Rewriter)
