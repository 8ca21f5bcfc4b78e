"""The projects, the recent work in one, and what an agent there is told."""

import re
from typing import NamedTuple

from flask import Blueprint, render_template, request

from openmem.errors import NotFound
from openmem.models import PINNED, Memory
from openmem.scope import GLOBAL
from openmem.web.state import asked, in_turn, site

WORK_SHOWN = 10
LEFT_OUT_SHOWN = 20

views = Blueprint("projects", __name__)


class Told(NamedTuple):
    pieces: list[str]  # Of OPENMEM.md. Each odd one is the id that starts a memory's line.
    left_out: list[Memory]


@views.get("/projects")
@in_turn
def listing() -> str:
    return render_template("projects.html", listed=site.memory.projects.all())


@views.get("/project")
@in_turn
def detail() -> str:
    key = request.args.get("project")
    if not (project := next((one for one in site.memory.projects.all() if one.key == key), None)):
        raise NotFound("There is no such project; choose one under Projects.")
    return render_template("project.html", project=project, works=site.memory.recent(WORK_SHOWN, project=key))


@views.get("/context")
@in_turn
def context() -> str:
    project = asked("project").get("project", GLOBAL)
    pieces, left_out = told_in(project)
    return render_template(
        "context.html",
        project=project,
        pieces=pieces,
        size=len("".join(pieces).encode()),
        left_out=site.memory.browse.rows([memory.id for memory in left_out[:LEFT_OUT_SHOWN]]),
        pinned_left_out=sum(memory.importance >= PINNED for memory in left_out),
    )


def told_in(project: str) -> Told:
    pieces = re.split(r"(?m)(?<=^- #)([0-9]+)", site.memory.context(project))
    return Told(pieces, site.memory.browse.left_out(site.memory.where(project), list(map(int, pieces[1::2]))))
