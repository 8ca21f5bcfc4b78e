"""What the hosts' tools have in common: their arguments, a failed command's output, and to-do lists."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec

from openmem.hosts.text import fit

MAX_ERROR_LINES = 8
MAX_ERROR_CHARS = 800
MAX_LINE_CHARS = 240
_SEARCHED_CHARS = 100_000  # Of a longer output, this much of each end.
_AROUND_CHARS = 4_000  # The longest secret, a private key, fits.
_PATCH_HEADINGS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")
_COLOURS = re.compile(r"\x1b(?:\[[0-?]{0,40}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,400}\x07?)|[\0-\x08\x0b-\x1f]")
# What hosts add to an output, and a traceback's frames, which come before its error.
_NOISE = re.compile(
    r"^(?:Exit [Cc]ode:? -?\d+|\(?Command exited with code \d+\)?|Process (?:exited with code|Group PGID:) \d+"
    r"|(?:Wall time|Chunk ID|Original token count|Total output lines): .*|Output: ?(?:\(empty\))?|\(no output\)"
    r"|<(?:shellId: .*|exited with exit code \d+|/?untrusted_context)>|[-=_~^* ]*"
    r"|Traceback \(most recent call last\):|  File \".*\n(?:    .*\n)*|\s+at .*[:(].*)$\n?|^Output: ",
    re.M,
)
# Plain strings, which are found ten times faster than a pattern.
_TELLING = (
    *("Error:", "Error [", "Exception:", "Exception in", "error:", "error[", "error TS", "ERROR:", "ERROR ", "ERROR]"),
    *("ERR!", "ERR_", "fatal:", "FATAL", "panic:", "panicked at", "\nE   ", "\nFAIL", "--- FAIL", " FAIL ", "] Error "),
    *("command not found", "No such file", "Permission denied", "Segmentation fault"),
)
_LESS_TELLING = ("error", "fail", "cannot", "can't", "could not", "not found", "denied", "refused", "invalid", "unable")
_INJECTED = re.compile(r"^OpenMem: this error|<hook_context>", re.M)
_PIPED_ERRORS = re.compile(r"2>&1 ?\|(?!\|)|\|&")
_MARKS = {"completed": "x", "done": "x", "in_progress": ">", "cancelled": None, "deleted": None}


class Arguments(msgspec.Struct):
    """The arguments that the hosts' shell, editing, planning and asking tools have."""

    command: str | list[str] | None = None
    cmd: str | None = None
    run_in_background: object = None
    is_background: object = None
    path: str | None = None
    file_path: str | None = None
    filePath: str | None = None
    notebook_path: str | None = None
    input: str | None = None
    patchText: str | None = None
    todos: object = None
    plan: object = None
    merge: object = None
    taskId: object = None
    subject: object = None
    status: object = None
    questions: list[dict[str, object]] | None = None
    question: str | None = None
    message: str | None = None

    def command_line(self) -> str:
        return command_line(self.command or self.cmd)

    def edited_paths(self) -> list[str]:
        path = self.file_path or self.path or self.filePath or self.notebook_path
        return [path] if path else patched_paths(self.input or self.patchText or "")

    def asked(self) -> list[str]:
        questions = self.questions or [{"question": self.question or self.message}]
        return [str(question.get("question") or "") for question in questions]


def command_line(command: str | list[str] | None) -> str:
    if isinstance(command, list):
        command = command[2] if len(command) == 3 and command[1] in ("-c", "-lc") else " ".join(command)
    return (command or "").strip()


def patched_paths(patch: str) -> list[str]:
    return [line.partition(": ")[2] for line in patch.split("\n") if line.startswith(_PATCH_HEADINGS)]


def hides_status(command: str) -> bool:
    """In `make 2>&1 | tail`, the exit status is that of `tail`."""
    return "|" in command and bool(_PIPED_ERRORS.search(command))


def shows_error(output: str) -> bool:
    return _line_with(_TELLING, _COLOURS.sub("", output[-_SEARCHED_CHARS:])) is not None


def own_output(output: str) -> str:
    """Return a command's output without the lesson that our hook adds to it."""
    return _INJECTED.split(output, maxsplit=1)[0]


def error_lines(output: str) -> str:
    """Return the lines of a failed command's output from the first that names an error, or else its last lines."""
    from openmem.text.redaction import redact

    output = own_output(output)
    if len(output) > 2 * _SEARCHED_CHARS:
        output = output[:_SEARCHED_CHARS].rpartition("\n")[0] + "\n" + output[-_SEARCHED_CHARS:].partition("\n")[2]
    output = _COLOURS.sub("", output)
    # Redacted before lines are chosen: a secret may be known for one only by a line that is then left out.
    at = len(output) if (first := _first_error(output)) is None else first
    start = output.rfind("\n", 0, max(at - _AROUND_CHARS, 0)) + 1
    output = _NOISE.sub("", redact(fit(output[start:], 3 * _AROUND_CHARS)) + "\n")
    first = _first_error(output)
    lines = output[first:].splitlines()[:MAX_ERROR_LINES] if first is not None else output.splitlines()[-3:]
    return fit("\n".join(fit(line, MAX_LINE_CHARS) for line in lines), MAX_ERROR_CHARS)


def _first_error(output: str) -> int | None:
    at = _line_with(_TELLING, output)
    return at if at is not None else _line_with(_LESS_TELLING, output.encode("ascii", "replace").decode().lower())


def _line_with(cues: tuple[str, ...], output: str) -> int | None:
    """Return where the first line with a cue begins."""
    output = f"\n{output}"
    found = [at for at in map(output.find, cues) if at >= 0]
    return output.rfind("\n", 0, min(found) + 1) if found else None


def todo_list(items: Iterable[dict[str, Any]]) -> str:
    """Return an item a line: "[x] done", "[>] in progress" or "[ ] open"."""
    lines = []
    for item in items:
        words = next(filter(None, map(item.get, ("content", "step", "subject", "title", "description"))), "")
        if words and (mark := _MARKS.get(str(item.get("status")), " ")):
            lines.append(f"[{mark}] {' '.join(str(words).split())}")
    return "\n".join(lines)
