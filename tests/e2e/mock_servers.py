"""One loopback server that plays every host's model, and Telegram. It is run as a script and talks through files.

The model calls a tool when the prompt says `CALL name {json}`, repeats what OpenMem injected when it says `ECHO`,
takes its time when it says `SLOWLY`, says the text whose hex follows `SAY`, and otherwise answers "Okay.".
"""

import json
import re
import sys
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 18080
BOT = {"id": 999, "is_bot": True, "first_name": "Bot", "username": "test_bot"}
CALL = re.compile(r"CALL (\S+) (\{.*\})")


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def lines(path):
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]] if path.exists() else []


def unquoted(text):
    """Remove the lines in which OpenClaw and OpenMem quote earlier turns."""
    return re.sub(r"(?m)^(#\S+|-|Before that,) .*$", "", text)


def decide(request):
    """Return the text to say, or the name and arguments of a tool to call."""
    history = request.get("messages") or request.get("input") or request.get("contents") or []
    replies = [i for i, item in enumerate(history) if item.get("role") in ("assistant", "model") or "call_id" in item]
    recent = history[replies[-1] + 1 :] if replies else history
    if any(mark in json.dumps(recent) for mark in ('"role": "tool"', '"tool_result"', '"functionResponse"')):
        return "Okay."
    # OpenClaw follows the prompt with context that quotes earlier chat.
    prompt = "\n".join(text for text in strings(recent) if "OPENCLAW_INTERNAL_CONTEXT" not in text)
    prompt = unquoted(prompt)
    if "SLOWLY" in prompt:
        time.sleep(8)
    if said := re.search(r"SAY ([0-9a-f]+)", prompt):
        return bytes.fromhex(said[1]).decode()
    if calls := CALL.findall(prompt):
        return calls[-1][0], json.loads(calls[-1][1])
    if "ECHO" in prompt:
        return "\n".join(line for text in strings(request) for line in text.split("\n") if re.search(r"#\d+", line))
    return "Okay."


def chat_completions(answer):
    if isinstance(answer, str):
        return [{"id": "c", "choices": [{"index": 0, "delta": {"content": answer}, "finish_reason": "stop"}]}]
    function = {"name": answer[0], "arguments": json.dumps(answer[1])}
    call = {"index": 0, "id": f"call{uuid.uuid4().hex[:9]}", "type": "function", "function": function}
    return [{"id": "c", "choices": [{"index": 0, "delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]}]


def anthropic_messages(answer):
    if isinstance(answer, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": answer[0], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(answer[1])}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_responses(answer):
    if isinstance(answer, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    else:
        namespace, _, name = answer[0].rpartition("__")
        item = {"type": "function_call", "call_id": uuid.uuid4().hex, "namespace": namespace or None, "name": name}
        item["arguments"] = json.dumps(answer[1])
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def gemini_content(answer):
    part = {"text": answer} if isinstance(answer, str) else {"functionCall": {"name": answer[0], "args": answer[1]}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


MODELS = {
    "/chat/completions": chat_completions,
    "/v1/messages": anthropic_messages,
    "/v1/responses": openai_responses,
    ":streamGenerateContent": gemini_content,
}


class Handler(BaseHTTPRequestHandler):
    folder: Path

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        if self.path.startswith("/bot"):
            result = self.telegram(self.path.partition("?")[0].rpartition("/")[2], request)
            return self.send("application/json", json.dumps({"ok": True, "result": result}))
        model = next((model for path, model in MODELS.items() if path in self.path), None)
        if model is None:
            return self.send("application/json", json.dumps(gemini_content("Okay.")[0]))
        self.record("requests.jsonl", request)
        events = model(decide(request))
        text = "".join((f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events)
        return self.send("text/event-stream", text + "data: [DONE]\n\n" * (model is chat_completions))

    do_GET = do_POST

    def telegram(self, method, request):
        if method == "getUpdates":
            time.sleep(0.3)
            updates = lines(self.folder / "updates.jsonl")
            return [update for update in updates if update["update_id"] >= request.get("offset", 0)]
        if method in ("sendMessage", "sendRichMessage", "editMessageText"):
            self.record("sent.jsonl", request)
            chat = {"id": int(request["chat_id"]), "type": "private"}
            return {"message_id": int(time.time() * 10) % 10**8, "date": int(time.time()), "chat": chat, "from": BOT}
        return {"getMe": BOT, "getWebhookInfo": {"url": ""}, "getMyCommands": []}.get(method, True)

    def record(self, name, request):
        with open(self.folder / name, "ab", buffering=0) as file:
            file.write(json.dumps(request).encode() + b"\n")

    def send(self, kind, text):
        self.send_response(200)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(text.encode())


if __name__ == "__main__":
    Handler.folder = Path(sys.argv[1])
    with ThreadingHTTPServer(("127.0.0.1", PORT), Handler) as server:
        (Handler.folder / "listening").touch()
        server.serve_forever()
