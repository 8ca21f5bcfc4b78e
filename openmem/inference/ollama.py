"""The one way to talk to Ollama: text reaches only a model that is shown to run on this machine."""

import ipaddress
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from openmem.errors import ModelFailed

if TYPE_CHECKING:
    import httpx
    import ollama

LISTING_SECONDS = 5.0
ANSWER_SECONDS = 600.0  # Without a graphics card, a model reads some twenty tokens a second.
CHAT_OPTIONS = {"num_ctx": 8192, "num_predict": 1500, "temperature": 0, "repeat_penalty": 1.0}
LOCAL_SUFFIX_SINCE = (0, 18)


class BadAnswer(ModelFailed):
    """The model answered, but not in the form asked for."""


class Model(NamedTuple):
    name: str
    size: int  # In bytes.


def server_url(chosen_host: str | None = None) -> str:
    """Return the server's address. OLLAMA_HOST is set for other programs too, so it may only name this machine."""
    given = (chosen_host or os.environ.get("OLLAMA_HOST", "")).strip()
    try:
        parts = urlsplit(given if "://" in given else f"http://{given}")
        port = parts.port or {"http": 80 if "://" in given else 11434, "https": 443}[parts.scheme]
    except (ValueError, KeyError):
        raise ModelFailed("Ollama's address is malformed; set OLLAMA_HOST to HOST:PORT, or unset it.") from None
    host = parts.hostname or "0.0.0.0"
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    if not chosen_host and not _is_this_machine(host):
        raise ModelFailed(
            f"OLLAMA_HOST names another machine ({host}); to send your conversations there, set OPENMEM_OLLAMA_HOST."
        )
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}{parts.path.rstrip('/')}"


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class LocalOllama:
    """Every failure is a ModelFailed, and none quotes the text that was sent."""

    def __init__(self, chosen_host: str | None = None, timeout: float = ANSWER_SECONDS) -> None:
        self.url = server_url(chosen_host)
        self.timeout = timeout

    def local_models(self) -> list[Model]:
        # The client's own listing drops the fields that give a remote model away.
        with self._failing():
            return [Model(tag["name"], tag["size"]) for tag in self._get("tags")["models"] or () if _is_local(tag)]

    def can_chat(self, model: str) -> bool:
        with self._failing():
            return "completion" in (self._client.show(model).capabilities or ())

    def prove_local(self, model: str) -> str:
        """Return the name under which the server runs `model` itself, or not at all."""
        listed = {known.name.lower(): known.name for known in self.local_models()}
        name = listed.get(model.lower()) or listed.get(f"{model.lower()}:latest")
        if name is None:
            raise ModelFailed(f"Ollama has no local model {model!r}; pull it, or choose one that is no cloud model.")
        return f"{name}:local" if self._knows_local_suffix else name

    def chat(self, model: str, instructions: str, question: str, schema: dict[str, Any]) -> dict[str, Any]:
        """Return the JSON object that the model answered. The schema is not always enforced: check its fields."""
        name = self.prove_local(model)
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": question}]
        with self._failing():
            reply = self._client.chat(name, messages, format=schema, options=CHAT_OPTIONS, think=False)
        if reply.done_reason != "stop":
            raise BadAnswer(f"The answer of {model} was cut short; try another model, such as qwen3:4b-instruct.")
        # For a model that cannot stop thinking, Ollama files the whole answer under its thoughts.
        return json_object(reply.message.content or reply.message.thinking or "", model)

    def embed(self, model: str, texts: Sequence[str]) -> list[list[float]]:
        name = self.prove_local(model)
        with self._failing():
            vectors = [list(vector) for vector in self._client.embed(name, list(texts)).embeddings]
        if len(vectors) != len(texts) or len({len(vector) for vector in vectors}) > 1 or not all(vectors):
            raise ModelFailed(f"{model} did not return one vector for each text; choose an embedding model.")
        return vectors

    @cached_property
    def _knows_local_suffix(self) -> bool:
        with self._failing():
            return tuple(map(int, self._get("version")["version"].split(".")[:2])) >= LOCAL_SUFFIX_SINCE

    @cached_property
    def _connection(self) -> dict[str, Any]:
        return {"transport": _transport(), "trust_env": False, "follow_redirects": False}

    @cached_property
    def _client(self) -> "ollama.Client":
        from unittest.mock import patch

        # Importing builds a client from the environment, and a SOCKS proxy or an odd OLLAMA_HOST makes that raise.
        with patch.dict(os.environ, NO_PROXY="*", no_proxy="*", OLLAMA_HOST="", OLLAMA_API_KEY=""):
            import ollama

            return ollama.Client(self.url, timeout=self.timeout, **self._connection)

    @cached_property
    def _plain_client(self) -> "httpx.Client":
        import httpx

        return httpx.Client(base_url=self.url, timeout=min(self.timeout, LISTING_SECONDS), **self._connection)

    def _get(self, what: str) -> Any:
        return self._plain_client.get(f"/api/{what}").raise_for_status().json()

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # The client lets through errors of httpx, pydantic and json alike.
            status = getattr(error, "status_code", None)
            cause = f"HTTP {status}" if status else type(error).__name__
            raise ModelFailed(f"Ollama at {self.url} failed ({cause}); check that `ollama serve` runs.") from None


def embed(model: str, texts: Sequence[str], chosen_host: str | None = None) -> list[list[float]]:
    return _server(server_url(chosen_host)).embed(model, texts)


@cache
def _server(url: str) -> LocalOllama:
    return LocalOllama(url)


def json_object(answer: str, model: str) -> dict[str, Any]:
    """Parse a model's answer, which may follow its reasoning or stand in a code fence or a sentence."""
    text = answer.rpartition("</think>")[2]
    try:
        parsed = None if "<think>" in text else json.loads(text[text.index("{") : text.rindex("}") + 1], strict=False)
    except ValueError:
        parsed = None
    if not isinstance(parsed, dict):
        raise BadAnswer(f"{model} did not answer in JSON; set OPENMEM_MODEL to another model.")
    return parsed


def _is_local(tag: dict[str, Any]) -> bool:
    is_cloud = tag["name"].lower().endswith((":cloud", "-cloud"))
    has_weights = bool(tag.get("details", {}).get("format"))
    return has_weights and not (is_cloud or tag.get("remote_host") or tag.get("remote_model"))


def _transport() -> "httpx.HTTPTransport":
    import httpx

    class WholePrompts(httpx.HTTPTransport):
        """Adds the two fields, unknown to the client, without which a long prompt is cut silently."""

        def handle_request(self, request: httpx.Request) -> httpx.Response:
            if request.url.path.endswith("/api/chat"):
                body = json.loads(request.content) | {"truncate": False, "shift": False}
                request = httpx.Request("POST", request.url, json=body, extensions=request.extensions)
            return super().handle_request(request)

    return WholePrompts(trust_env=False)
