"""Changes made on the page, and then `compress --redo`. It runs against a fake Ollama and against a real one."""

from openmem.api import OpenMem
from tests import transcripts
from tests.web.conftest import Page

SAID = {
    "edited": "Remember that the broker listens on port 6000.",
    "moved": "Remember that releases go out on Tuesdays.",
    "deleted": "Remember that my daughter is allergic to cashews.",
    "rejected": "Remember that we squash every branch.",
    "untouched": "Remember that invoices are kept in the ledger.",
}
WORDS = dict(zip(SAID, ("6000", "tuesday", "cashew", "squash", "invoice"), strict=True))


def check_that_changes_outlast_a_redo(home, monkeypatch, run, **variables):
    monkeypatch.setenv("OPENMEM_EMBEDDER", "off")
    turns = [turn for text in SAID.values() for turn in (("owner", text), ("assistant", "Noted."))]
    transcripts.write("claude-code", home, turns)
    run("compress", "--force")
    with OpenMem() as memory:
        page = Page(memory)
        ids = {name: memory.search(word)[0].id for name, word in WORDS.items()}
        page.save(ids["edited"], content="The broker listens on port 7000.")
        page.post("/change/move", ids=ids["moved"], place="elsewhere")
        page.confirm(page.post("/delete", ids=ids["deleted"]))
        page.post(f"/review/{ids['rejected']}", choice="reject")

        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        (report,) = run("compress", "--force", "--redo", "--json").records

        assert (report["stretches"], report["failures"]) == ({"ollama": 1}, [])
        live = {one.id: one for one in memory.list(100)}
        holding = {name: [one for one in live.values() if word in one.content.lower()] for name, word in WORDS.items()}
        assert holding["edited"] == holding["deleted"] == holding["rejected"] == []
        assert live[ids["edited"]].content == "The broker listens on port 7000."
        assert [(one.id, one.project) for one in holding["moved"]] == [(ids["moved"], "elsewhere")]
        assert set(live) == {ids["edited"], ids["moved"], ids["untouched"]}
        assert set(page.listed()) == set(live)
