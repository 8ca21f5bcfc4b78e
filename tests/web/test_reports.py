import html
import json
import re
import time

import pytest

from openmem.install.doctor import Doctor
from openmem.models import DAY, Run
from tests.web.sample import API, SHOP


def run_job(memory, home, monkeypatch, days_ago, *said):
    """Let the real job, at a time of its own, read a Claude Code session."""
    now, name = time.time() - (days_ago - 1) * DAY, f"00000000-0000-4000-8000-{days_ago:012}"
    stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(now - DAY))
    common = {"type": "user", "sessionId": name, "cwd": str(home / "shop"), "timestamp": stamp, "entrypoint": "cli"}
    records = [
        common
        | {
            "uuid": f"{name}-{place}",
            "parentUuid": f"{name}-{place - 1}" if place else None,
            "message": {"role": "user", "content": text},
        }
        for place, text in enumerate(said)
    ]
    transcript = home / ".claude/projects/shop" / f"{name}.jsonl"
    transcript.parent.mkdir(parents=True, exist_ok=True)
    transcript.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    with monkeypatch.context() as clock:
        clock.setattr(time, "time", lambda: now)
        return memory.compress(force=True)


def test_each_run_of_the_job_shows_what_it_added_and_replaced(page, memory, home, monkeypatch):
    repeated = "Remember that I am allergic to walnuts."
    first = run_job(memory, home, monkeypatch, 5, "Remember that the cache listens on port 7000.", repeated)
    second = run_job(memory, home, monkeypatch, 3, "Remember that the cache listens on port 7001.", repeated)
    memory.add("Plays the oboe")

    assert (first.added, second.added, second.replaced, second.duplicates) == (2, 1, 1, 1)
    for run, report in zip(memory._store.runs.latest(2), (second, first), strict=True):
        added, replaced = (
            set(page.listed(run=f"{action}-{run.started_at}-{run.finished_at}", show="all"))
            for action in ("added", "replaced")
        )
        assert added == {outcome.memory.id for outcome in report.outcomes if outcome.action == "added"}
        assert replaced == {old.id for outcome in report.outcomes for old in outcome.replaced}
    assert re.search(
        "1 added, 1 replaced Added .*7001.* Replaced .*7000.* 2 added, 0 replaced", page.words("/activity")
    )


def test_the_charts_end_at_todays_totals(page, memory, ids):
    words = page.words("/activity")

    assert f"Live memories {memory.stats().total_memories} " in words
    assert f"Space saved {memory._store.archives.bytes_saved() / 1e6:.1f} MB" in words


def test_a_failed_run_is_said_to_have_failed(page, memory):
    memory._store.runs.add(Run(1000, 1001, False, 0, 0, 0, "The model failed."))

    assert "It failed: The model failed." in page.words("/activity")


@pytest.mark.parametrize("project", [API, SHOP, "@openclaw", "global"])
def test_openmem_md_is_shown_word_for_word(page, memory, ids, project):
    (shown,) = re.findall("<pre>(.*)</pre>", page.get("/context", project=project).text, re.DOTALL)

    assert html.unescape(re.sub("<[^>]*>", "", shown)) == memory.context(project)
    assert f'/memories/{ids.pinned}"' in shown


def test_health_shows_every_finding_of_the_doctor(page, memory):
    findings = list(Doctor(memory.settings).examine())
    shown = "".join(page.words("/health").split())

    assert all("".join(finding.text.replace("`", "").split()) in shown for finding in findings)
    assert f"{sum(finding.state == 'fault' for finding in findings)}fault" in shown


@pytest.mark.parametrize("path", ["/", "/activity", "/sessions", "/context"])
def test_an_empty_memory_says_so_and_only_health_calls_the_doctor(page, monkeypatch, path):
    monkeypatch.delattr(Doctor, "examine")

    assert re.search("No live memories yet|not run yet|No sessions here|nothing to tell", page.words(path))
