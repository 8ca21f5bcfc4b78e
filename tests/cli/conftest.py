import io
import sys

import pytest


@pytest.fixture
def terminal(monkeypatch, capsys):
    """Put a person at the keyboard, who gives these answers."""

    def answer(text):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        for stream in (sys.stdin, sys.stdout):
            monkeypatch.setattr(stream, "isatty", lambda: True)

    return answer
