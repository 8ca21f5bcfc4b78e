"""Extraction through OpenClaw's own model, which may be remote and so is used only when chosen."""

import json
import shutil
import subprocess
from functools import partial
from typing import Any

from openmem.errors import ModelFailed
from openmem.extraction.rewriting import Rewriter
from openmem.inference.ollama import json_object
from openmem.settings import Settings

ANSWER_SECONDS = 120


def openclaw_extractor(settings: Settings) -> Rewriter:
    program = shutil.which("openclaw")
    if program is None:
        raise ModelFailed("`openclaw` is not on PATH; add it, or set OPENMEM_EXTRACTOR to auto.")
    # OpenClaw names a model provider/id; any other name is meant for Ollama.
    model = settings.model if settings.model and "/" in settings.model else None
    command = [program, "infer", "model", "run", "--json", *(["--model", model] if model else [])]
    return Rewriter("openclaw", model, partial(_ask, command))


def _ask(command: list[str], messages: list[dict[str, str]], _schema: dict[str, Any]) -> dict[str, Any]:
    prompt = "".join(f"{message['role']}: {message['content']}\n" for message in messages) + "assistant:"
    try:
        done = subprocess.run(
            [*command, "--prompt", prompt],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=ANSWER_SECONDS,
            check=True,
        )
        answer = str(json.loads(done.stdout)["outputs"][0]["text"])
    except (OSError, subprocess.SubprocessError, ValueError, LookupError, TypeError) as error:
        # The error's own message would quote the prompt.
        raise ModelFailed(
            f"OpenClaw's model failed ({type(error).__name__}); try `openclaw infer model run --prompt hello`."
        ) from None
    return json_object(answer, "OpenClaw's model")
