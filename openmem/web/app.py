"""The Flask application: its views, what their templates may use, and how a failure is shown."""

from secrets import token_hex

from flask import Flask, render_template
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from openmem import __version__
from openmem.errors import NotFound, OpenMemError
from openmem.host_names import HOST_NAMES
from openmem.models import CATEGORIES, NEVER_INJECTED, PINNED, SPOKEN
from openmem.scope import GLOBAL
from openmem.text.lines import day, marks
from openmem.text.losses import split_by_loss
from openmem.web import changes, chart, forgetting, forms, memories, projects, reports, review, sessions, wording
from openmem.web.state import PAGE_SIZE, Site, way_back

MAX_REQUEST_BYTES = 500_000


def create_app(site: Site) -> Flask:
    app = Flask(__name__)
    app.extensions["site"] = site
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.jinja_options = {"autoescape": True, "undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(
        count=wording.count,
        date_of=chart.date_of,
        day=day,
        label=wording.label,
        marks=marks,
        minute=wording.minute,
        origin=wording.origin,
    )
    app.jinja_env.globals.update(
        CATEGORIES=CATEGORIES,
        FIELDS=forms.FIELDS,
        GLOBAL=GLOBAL,
        HOST_NAMES=HOST_NAMES,
        LIFE=forms.LIFE,
        NEVER_INJECTED=NEVER_INJECTED,
        PAGE_SIZE=PAGE_SIZE,
        PINNED=PINNED,
        SPOKEN=SPOKEN,
        VERSION=__version__,
        nonce=lambda: token_hex(8),
        projects=wording.projects,
        site=site,
        split_by_loss=split_by_loss,
        this_page=wording.this_page,
        way_back=way_back,
    )
    for module in (memories, changes, forgetting, review, sessions, projects, reports):
        app.register_blueprint(module.views)
    for kind in (OpenMemError, OSError, HTTPException):
        app.register_error_handler(kind, _explain)
    return app


def _explain(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        return render_template("error.html", error=error.description), error.code or 500
    status = 404 if isinstance(error, NotFound) else 400 if isinstance(error, OpenMemError) else 500
    return render_template("error.html", error=error), status
