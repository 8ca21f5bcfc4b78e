"""As much of MCP as a server of tools needs, over standard input and output.

The official SDK takes most of a second to import, which every session of every agent would wait for. The tests speak to
this server through the SDK's client.
"""

import json
import sys
from collections.abc import Callable, Mapping
from typing import Any

VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INTERNAL_ERROR = -32700, -32600, -32601, -32603

Message = dict[str, Any]
Methods = Mapping[str, Callable[[Message], Message]]


def agreed_version(asked: object) -> str:
    return next((version for version in VERSIONS if version == asked), VERSIONS[0])


def serve_methods(methods: Methods) -> None:
    """Answer one JSON-RPC message a line, until the input closes."""
    for line in filter(bytes.strip, sys.stdin.buffer):
        try:
            message = json.loads(line.decode(errors="replace"))
        except (ValueError, RecursionError):
            reply: object = _error(None, PARSE_ERROR, "That line is not JSON.")
        else:
            is_batch = isinstance(message, list)
            reply = (
                list(filter(None, (_answer(each, methods) for each in message)))
                if is_batch
                else _answer(message, methods)
            )
        if reply:
            print(json.dumps(reply), flush=True)


def _answer(message: Any, methods: Methods) -> Message | None:
    if not isinstance(message, dict):
        return _error(None, INVALID_REQUEST, "A message is a JSON object.")
    if "id" not in message or "method" not in message:
        return None  # A notification, or a response.
    method, parameters = methods.get(str(message["method"])), message.get("params") or {}
    if method is None:
        return _error(message["id"], NO_SUCH_METHOD, "Method not found")
    try:
        return {"jsonrpc": "2.0", "id": message["id"], "result": method(parameters)}
    except Exception as error:  # One bad call must not take the tools away for the rest of the session.
        sys.excepthook(type(error), error, error.__traceback__)
        return _error(message["id"], INTERNAL_ERROR, f"OpenMem raised {type(error).__name__}; please report this.")


def _error(request: object, code: int, text: str) -> Message:
    return {"jsonrpc": "2.0", "id": request, "error": {"code": code, "message": text}}
