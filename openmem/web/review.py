"""The review queue, one memory at a time."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from openmem.errors import OpenMemError
from openmem.models import Memory
from openmem.text.lines import cut, one_line
from openmem.web.forms import form_of, typed_changes
from openmem.web.state import Done, Notice, in_turn, site, way_back

QUEUES = {"doubt": "In doubt", "agent": "By agents", "suggestion": "Suggestions"}
DECIDED = {
    "reject": "Rejected",
    "later": "Replaced",
    "ended": "Retired",
    "work": "Kept for every agent:",
    "life": "Kept for your assistants:",
}
QUOTES_SHOWN = 3
NOTICE_CHARS = 50

views = Blueprint("review", __name__)


@views.get("/review")
@in_turn
def queue() -> str:
    return _render(site.memory.review.next(_queue(), _skipped()))


@views.post("/review/<int:memory_id>")
@in_turn
def decide(memory_id: int) -> Done | ResponseReturnValue:
    review, choice = site.memory.review, request.form.get("choice", "keep")
    memory = site.memory.browse.detail(memory_id).memory
    try:
        if choice == "reject":
            decision = review.reject(memory_id)
        elif choice in ("later", "ended"):
            decision = review.settle(memory_id, "later" if choice == "later" else "ended")
        else:
            decision = review.keep(memory_id, **typed_changes() | ({} if choice == "keep" else {"reach": choice}))
    except OpenMemError as error:
        return _render(memory, error), 400
    site.decisions.append((decision, way_back()))
    wording = cut(one_line(site.memory.browse.detail(memory_id).memory.content), NOTICE_CHARS)
    return Done(Notice(f"{DECIDED.get(choice, 'Kept')} “{wording}”"), way_back())


@views.post("/review/undo")
@in_turn
def undo() -> Done:
    if not site.decisions:
        raise OpenMemError("There is nothing to undo.")
    decision, page = site.decisions.pop()
    site.memory.review.undo(decision)
    return Done(Notice("Undone."), page)


def _queue() -> str | None:
    return why if (why := request.args.get("only")) in QUEUES else None


def _skipped() -> int:
    return min(max(request.args.get("skipped", 0, type=int), 0), 10**9)


def _render(memory: Memory | None, error: OpenMemError | None = None) -> str:
    browse, waiting, why = site.memory.browse, site.memory.review.waiting(), _queue()
    shown: dict[str, object] = {}
    if memory:
        detail = browse.detail(memory.id)
        quotes = [browse.quote(item) for item in detail.evidence[::-1][:QUOTES_SHOWN]]
        shown = {
            "quotes": quotes,
            "replaced": detail.replaced,
            "form": form_of(memory),
            "origin": browse.origin(memory),
            "challenger": site.memory.review.challenger(memory),
        }
    return render_template(
        "review.html",
        memory=memory,
        **shown,
        queues=QUEUES,
        why=why,
        counts=waiting,
        total=waiting[why] if why else sum(waiting.values()),
        skipped=_skipped(),
        can_undo=bool(site.decisions),
        error=error,
    )
