"""What it costs to run without ONNX Runtime, which has no wheel for some systems and Pythons."""

from importlib.util import find_spec


def is_missing() -> bool:
    return find_spec("onnxruntime") is None


def cost() -> tuple[str, str]:
    """Return the part, and the words for it."""
    return "ONNX Runtime", (
        "It is not installed, so OpenMem's own models are off: without Ollama or the extractor `agent`, little is "
        'kept unless you say "remember", fewer changes are noticed, and search uses words alone. To get it, install '
        "OpenMem again with Python 3.13, on macOS 13 or later or a Linux with glibc."
    )
