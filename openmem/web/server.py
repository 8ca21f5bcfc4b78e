"""Serving the page on loopback, for as long as the command runs."""

import os
import secrets
import signal
import socket
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from openmem.api import OpenMem
from openmem.errors import OpenMemError
from openmem.files import write_atomically
from openmem.web.app import create_app
from openmem.web.guard import LOOPBACK, Guard
from openmem.web.state import Site


class SilentHandler(WSGIRequestHandler):
    timeout = 60  # Ends the thread of a connection that a browser opened and never used.

    def log(self, type: str, message: str, *args: object) -> None:
        """Every request line holds the token, and some hold a search."""


def serve(memory: OpenMem, port: int, browser: bool) -> None:
    memory.init()
    site = Site(memory)
    server, address = listen(site, port)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), server, tempfile.TemporaryDirectory(prefix="openmem-") as folder:
        print(f"OpenMem is at {address}\nThe address is a key to your memories until you press Ctrl-C.", flush=True)
        if browser:
            open_browser(address, Path(folder))
        server.serve_forever()
    site.lock.acquire()  # Lets a change finish, and starts no other, before the database is closed.


def listen(site: Site, port: int) -> tuple[BaseWSGIServer, str]:
    """Return a server that is ready to run, and its address with a new token."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise OpenMemError(f"Cannot use port {port}: {os.strerror(error.errno or 0)}. Leave --port out.") from None
    with listener:
        port, token = listener.getsockname()[1], secrets.token_hex(16)
        app = Guard(create_app(site), port, token)
        server = make_server(LOOPBACK, port, app, threaded=True, request_handler=SilentHandler, fd=listener.fileno())
    return server, f"http://{LOOPBACK}:{port}/{token}/"


def open_browser(address: str, folder: Path) -> None:
    """Hand the browser a private file that leads to the page: other users can read a command's arguments."""
    launcher = folder / "openmem.html"
    write_atomically(launcher, f'<meta http-equiv="refresh" content="0; url={address}">'.encode(), durable=False)
    # With some browsers this call lasts until they are closed.
    threading.Thread(target=webbrowser.open, args=[launcher.as_uri()], daemon=True).start()
