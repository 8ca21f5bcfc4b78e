"""The Flask application: its views, what their templates may use, and how a failure is shown."""

from flask import Flask, render_template
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from openmem import __version__
from openmem.errors import NotFound, OpenMemError
from openmem.host_names import HOST_NAMES
from openmem.models import CATEGORIES, NEVER_INJECTED, PINNED
from openmem.scope import GLOBAL
from openmem.text.lines import day, marks
from openmem.web import changes, memories, reports, sessions, wording
from openmem.web.state import PAGE_SIZE, Desk

MAX_REQUEST_BYTES = 500_000


def create_app(desk: Desk) -> Flask:
    app = Flask(__name__)
    app.extensions["desk"] = desk
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.jinja_options = {"autoescape": True, "undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(
        day=day, marks=marks, minute=wording.minute, count=wording.count, origin=wording.origin, label=wording.label
    )
    app.jinja_env.globals.update(
        CATEGORIES=CATEGORIES,
        GLOBAL=GLOBAL,
        HOST_NAMES=HOST_NAMES,
        NEVER_INJECTED=NEVER_INJECTED,
        PAGE_SIZE=PAGE_SIZE,
        PINNED=PINNED,
        VERSION=__version__,
        projects=wording.projects,
        take_notices=desk.take_notices,
        this_page=wording.this_page,
    )
    for module in (memories, changes, sessions, reports):
        app.register_blueprint(module.views)
    for kind in (OpenMemError, OSError, HTTPException):
        app.register_error_handler(kind, _explain)
    return app


def _explain(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        return render_template("error.html", error=error.description), error.code or 500
    status = 404 if isinstance(error, NotFound) else 400 if isinstance(error, OpenMemError) else 500
    return render_template("error.html", error=error), status
