import http.client
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from openmem.errors import OpenMemError
from openmem.install.doctor import Doctor
from openmem.web.server import listen
from openmem.web.state import Site


def ask(address, path="", form=None):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc, timeout=20)
    headers = {"Origin": f"http://{parts.netloc}", "Content-Type": "application/x-www-form-urlencoded"}
    connection.request("POST" if form else "GET", parts.path + path, form, headers)
    with connection.getresponse() as response:
        response.read()
        return response.status


@pytest.fixture
def address(memory):
    server, address = listen(Site(memory), 0)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield address
    server.shutdown()


def test_it_listens_on_loopback_with_a_new_token_each_time(memory, address):
    server, other = listen(Site(memory), 0)
    with server:
        assert server.socket.getsockname()[0] == "127.0.0.1"
    assert re.fullmatch("/[0-9a-f]{32}/", urlsplit(address).path)
    assert urlsplit(other).path != urlsplit(address).path


def test_a_port_in_use_is_explained(memory, address):
    with pytest.raises(OpenMemError, match=r"Cannot use port \d+: Address already in use"):
        listen(Site(memory), urlsplit(address).port)


def test_idle_and_stalled_connections_block_nothing(address):
    parts = urlsplit(address)
    head = f"POST {parts.path}delete HTTP/1.1\r\nHost: {parts.netloc}\r\nOrigin: http://{parts.netloc}\r\n"
    with (
        socket.create_connection((parts.hostname, parts.port)),
        socket.create_connection((parts.hostname, parts.port)) as stalled,
    ):
        stalled.sendall(
            f"{head}Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 99\r\n\r\nids=".encode()
        )

        assert [ask(address) for _ in range(3)] == [200] * 3


def test_a_slow_health_check_blocks_no_other_view(address, monkeypatch):
    started, released = threading.Event(), threading.Event()

    def examine(self):
        started.set()
        released.wait(30)
        yield from ()

    monkeypatch.setattr(Doctor, "examine", examine)
    with ThreadPoolExecutor() as pool:
        health = pool.submit(ask, address, "health")
        assert started.wait(20)
        assert ask(address) == 200
        released.set()
        assert health.result() == 200


def test_requests_take_turns_at_the_connection(memory, ids, address):
    threads = []

    def note(statement):
        threads.append(threading.current_thread())
        time.sleep(0.0005)  # Gives the other requests every chance to cut in.

    memory._store.db.set_trace_callback(note)
    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(lambda one: (ask(address, "change/pin", f"ids={one}"), ask(address)), range(2, 8)))

    assert statuses == [(303, 200)] * 6
    assert len(list(groupby(threads))) == len(set(threads)) == 12


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_token_reaches_the_browser_but_no_arguments_or_log_and_ends_with_the_command(home, stop):
    browser = home / "browser"
    browser.write_text('#!/bin/sh\necho "$@" > "$HOME/draft" && mv "$HOME/draft" "$HOME/arguments"\n')
    browser.chmod(0o700)
    environment = os.environ | {"BROWSER": str(browser), "TMPDIR": str(home)}
    command = [sys.executable, "-m", "openmem", "ui"]
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job's would ignore Ctrl-C.
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as ui:
        signal.signal(signal.SIGINT, inherited)
        try:
            address = ui.stdout.readline().split()[-1]
            assert [ask(address, path) for path in ("?q=private", "nowhere")] == [200, 404]
            for _ in range(400):
                time.sleep(0 if (home / "arguments").exists() else 0.05)
            arguments = (home / "arguments").read_text().strip()
            launcher = Path(urlsplit(arguments).path)
            assert address in launcher.read_text()
            assert [path.stat().st_mode & 0o777 for path in (launcher, launcher.parent)] == [0o600, 0o700]
        finally:
            ui.send_signal(stop)
        later = ui.stdout.read()

    assert urlsplit(address).path.strip("/") not in arguments + later
    assert (ui.returncode, launcher.exists(), later.count("\n")) == (0, False, 1)
    with pytest.raises(ConnectionRefusedError):
        ask(address)
