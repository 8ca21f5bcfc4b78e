"""A stand-in for an Ollama server on a free loopback port.

with FakeOllama() as ollama:
    monkeypatch.setenv("OLLAMA_HOST", ollama.host)
    ollama.answer = {"memory": "User prefers tea."}  # Or text, or a function of the last message.
    ollama.fault = "drop"  # Or "hang", "redirect", or an HTTP status; it strikes /api/chat and /api/embed.
"""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def model(name, gigabytes=2.5, capability="completion", **fields):
    size = int(gigabytes * 1e9)
    return {"name": name, "size": size, "details": {"format": "gguf"}, "capabilities": [capability], **fields}


def keep_as_it_is(message):
    """Answer as a model does that finds nothing to improve."""
    asked = json.loads(message)
    return {"memory": asked["note"]} if "note" in asked else {"memories": []}


def word_vector(text):
    vector = [0.0] * 32
    for word in text.lower().split():
        vector[zlib.crc32(word.strip(".,?!").encode()) % 32] += 1
    length = sum(value * value for value in vector) ** 0.5 or 1
    return [value / length for value in vector]


class FakeOllama(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.models = [model("qwen3:4b-instruct"), model("all-minilm:latest", 0.05, "embedding")]
        self.version = "0.24.0"
        self.answer = keep_as_it_is
        self.vector = word_vector
        self.field = "content"
        self.done_reason = "stop"
        self.thinkers = set()  # Models that think until they run out of tokens, whatever they are told.
        self.fault = None
        self.requests = []  # Each is (path, headers, body).
        self.closing = threading.Event()

    @property
    def chats(self):
        return [body for path, _, body in self.requests if path == "/api/chat"]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def reply_to(self, path, body):
        if path == "/api/tags":
            return {"models": self.models}
        if path == "/api/version":
            return {"version": self.version}
        if path == "/api/show":
            return {"model_info": {}, **next(known for known in self.models if known["name"] == body["model"])}
        if path == "/api/embed":
            return {"embeddings": [self.vector(text) for text in body["input"]]}
        if body["model"] in self.thinkers:
            return {"message": {"role": "assistant", "thinking": "Hm."}, "done": True, "done_reason": "length"}
        answer = self.answer(body["messages"][-1]["content"]) if callable(self.answer) else self.answer
        message = {"role": "assistant", self.field: answer if isinstance(answer, str) else json.dumps(answer)}
        return {"message": message, "done": True, "done_reason": self.done_reason}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.requests.append((self.path, self.headers, body))
        fault = self.server.fault if self.path in ("/api/chat", "/api/embed") else None
        if fault == "hang":
            self.server.closing.wait()
            return
        status = 307 if fault == "redirect" else fault if isinstance(fault, int) else 200
        reply = json.dumps(self.server.reply_to(self.path, body) if status == 200 else {"error": "no"}).encode()
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply[: len(reply) // 2] if fault == "drop" else reply)

    do_GET = do_POST

    def log_message(self, *_):
        pass
