from hypothesis import given
from hypothesis import strategies as st

from openmem.spaces.pages import SECTION_CHARS, sections


def test_a_page_is_recalled_and_follows_its_edits(machine, remote):
    ann = machine(remote)
    for animal, gone in (("quokka", "wombat"), ("wombat", "quokka"), ("quokka", "wombat")):
        remote.commit({"pages/ops/run.md": f"# Runbook\n\nIntro.\n\n## Failover\n\nPromote the {animal} replica."})
        ann.sync()
        found = ann.recall("failover replica")
        assert animal in found and gone not in found and "team" in found
    remote.commit({"pages/ops/run.md": None})
    assert ann.sync().removed == 1
    assert b"quokka" not in ann.bytes_on_disk()


@given(st.lists(st.tuples(st.sampled_from(["word ", "\n\n", "\n## Title\n", "字"]), st.integers(1, 2000)), max_size=6))
def test_sections_are_bounded_and_lose_no_text(runs):
    text = "".join(piece * times for piece, times in runs)
    parts = list(sections(text))
    assert all(0 < len(part) <= SECTION_CHARS + 1 for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())
