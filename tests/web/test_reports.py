import html
import re
import time

import pytest

from openmem.install.doctor import Doctor
from openmem.install.steps import Finding
from openmem.models import Run
from openmem.text.lines import day
from tests.web.sample import API, SHOP, converse


def test_each_day_shows_what_was_added_and_retired_and_its_headings_follow(page, memory):
    said = [{"content": f"Shelf {number} is full.", "quote": f"shelf {number} is full"} for number in range(9)]
    made = converse(memory, 3, "codex", SHOP, "Stocktaking", said)
    with memory.together():
        memory._writer.rewind([memory.get(made[0].id).evidence[0].turn])
    memory.delete(made[1].id)

    assert re.search(
        f"{day(int(time.time()))} 1 replaced or retired Shelf 0 .* 8 added See all", page.words("/activity")
    )
    (link,) = re.findall(r'\?(change=added[^"]*)"', page.get("/activity").text)
    assert len(page.listed(f"/?{html.unescape(link)}")) == 8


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
    assert f"/memories/{ids.pinned}?" in shown


def test_health_shows_every_finding_of_the_doctor(page, memory):
    findings = list(Doctor(memory.settings, quick=True).examine())
    shown = "".join(page.words("/health").split())

    assert all("".join(finding.text.replace("`", "").split()) in shown for finding in findings)
    assert f"{sum(finding.state == 'fault' for finding in findings)}fault" in shown


@pytest.mark.parametrize("path", ["/", "/activity", "/sessions", "/context"])
def test_an_empty_memory_says_so_and_only_health_calls_the_doctor(page, monkeypatch, path):
    monkeypatch.delattr(Doctor, "examine")

    assert re.search("No live memories yet|not run yet|No sessions here|nothing to tell", page.words(path))


def test_health_puts_faults_first(page, monkeypatch):
    findings = [Finding("one", state, "") for state in ("ok", "todo", "fault", "ok")]
    monkeypatch.setattr(Doctor, "examine", lambda self: iter(findings))

    assert "1 fault found, and 1 thing to do. Fault One To do One OK One OK One" in page.words("/health")


def test_the_settings_are_read_anew_as_a_command_would_read_them(page, memory, ids, run):
    run("config", "set", "bootstrap_limit", 1)
    assert len(re.findall("(?m)^- #", page.get("/context").text)) == 1

    memory.settings.config.write_text("bootstrap_limit = [")
    error = " ".join(run("list").err.removeprefix("Error: ").split())
    assert all(error in page.words(path) for path in ("/", "/context", "/health"))

    memory.settings.config.unlink()
    assert len(re.findall("(?m)^- #", page.get("/context").text)) > 1
