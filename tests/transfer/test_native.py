import json
import re

from openmem.text.lines import day
from openmem.transfer.native import find_importable

CURATED = """# Memory

_Distilled over time._

## Home lab
- The NAS is called otter
- (nothing else yet)

## Promoted From Short-Term Memory (2026-03-04)

<!-- openclaw-memory-promotion:memory:memory/2026-03-01.md:3:3 -->
- Rent is due on the third [score=0.9 source=memory/2026-03-01.md:3-3] <!-- trigger: rent --> <!-- importance: 10 -->
<!-- openclaw-memory-promotion:memory:memory/2026-03-01-0910.md:8:8 -->
- I am a stranger in the group [score=0.9 source=memory/2026-03-01-0910.md:8-8]
"""
PROFILE = """# The user

- Write one directive an entry.

## Directives

<!-- observed: 2026-01-05 | status: superseded -->
- Answer in French

<!-- observed: 2026-02-06 | status: active -->

- Keep answers brief
- **Pronouns:** _(optional)_
"""
DAILY = """# Monday

Booked the dentist for April.

<!-- openclaw:dreaming:light:start -->
- A stranger's words
<!-- openclaw:dreaming:light:end -->
"""


def slug(folder):
    return re.sub("[^A-Za-z0-9]", "-", str(folder))


def test_openclaws_notes_come_without_chats_dreams_or_templates(machine, write, home):
    files = {"MEMORY.md": CURATED, "USER.md": PROFILE, "memory/2026-03-02.md": DAILY, "AGENTS.md": "- A rule"}
    files |= {"memory/2026-03-01-0910.md": "# Session: 2026-03-01\n\n- **Source**: chat\n\nuser: I am a stranger"}
    files |= {"DREAMS.md": "- A dream", "memory/dreaming/light/2026-03-02.md": "- A dream"}
    ann, paths = machine(), {name: write(f".openclaw/workspace/{name}", text) for name, text in files.items()}
    for name in ("DREAMS.md", "memory/dreaming/light/2026-03-02.md", "memory/2026-03-01-0910.md"):
        assert ann.import_memories(paths[name]).added == []
    added = ann.import_memories(home / ".openclaw/workspace").added
    assert [(m.content, m.category, m.importance, m.tags) for m in added] == [
        ("Keep answers brief", "preference", 0.6, ("directives",)),
        ("Rent is due on the third", "fact", 0.8, ()),
        ("Booked the dentist for April.", "general", 0.3, ()),
        ("The NAS is called otter", "fact", 0.6, ("home lab",)),
    ]
    assert [day(m.said_at) for m in added[:3]] == ["2026-02-06", "2026-03-01", "2026-03-02"]
    assert {(m.by_agent, m.host, m.project) for m in added} == {(True, "openclaw", None)}


def test_another_agents_notes_stay_with_it(machine, write, home):
    agents = [{"id": "main"}, {"id": "Butler", "workspace": "~/pantry"}]
    write(".openclaw/openclaw.json", json.dumps({"agents": {"list": agents}}))
    write(".openclaw/workspace/MEMORY.md", "- Backups run nightly")
    write(".openclaw/workspace-coach/MEMORY.md", "- The knee hurts")
    write("pantry/MEMORY.md", "- Gifts hide in the attic")
    loose = write("pantry/memory/wine.md", "- The best bottle is behind the boiler")
    ann = machine()
    assert len(find_importable()) == 3
    for path in (*find_importable(), loose):
        ann.import_memories(path)
    projects = [ann.find(word).project for word in ("Backups", "knee", "Gifts", "bottle")]
    assert projects == [None, "@openclaw/coach", "@openclaw/butler", "@openclaw/butler"]


def test_claude_codes_notes_get_their_project(machine, write, home):
    project = write("code/my.api/.git/HEAD", "").parents[1]
    folder = f".claude/projects/{slug(project)}/memory"
    write(f"{folder}/MEMORY.md", "# Index\n- [Tests](tests.md) — how to run them\n- Migrations are forward-only")
    write(f"{folder}/tests.md", "---\nname: tests\ntype: feedback\n---\nRun\xa0nox.  \n\n**Why:** tox hangs.\n")
    write(f"{folder}/me.md", "---\nmetadata:\n  type: user\n  modified: 2026-05-06T10:00:00Z\n---\nIs a nurse.")
    write(f"{folder}/long.md", f'---\ndescription: "Billing: how it works"\ntype: project\n---\n{"Blah. " * 900}')
    assert find_importable() == [home / folder]
    ann = machine()
    assert all(memory.by_agent for memory in ann.import_memories(home / ".claude").added)
    assert {ann.find(words).project for words in ("Migrations", "Run nox.\n**Why", "Billing: how")} == {str(project)}
    assert day(ann.find("nurse").said_at) == "2026-05-06"
    assert not ann.matching("tests.md")


def test_notes_of_a_folder_that_has_gone_do_not_become_global(machine, write):
    write(".claude/projects/-srv-old-shop/s.jsonl", '{"type":"user","cwd":"/srv/old_shop"}\n')
    paths = [write(f".claude/projects/{name}/memory/MEMORY.md", "- Uses Rails") for name in ("-srv-old-shop", "-srv-x")]
    ann = machine()
    assert [ann.import_memories(path).added[0].project for path in paths] == ["/srv/old_shop", "srv-x"]


def test_an_excluded_folders_notes_are_not_read(machine, write, monkeypatch):
    project = write("clinic/notes", "").parent
    monkeypatch.setenv("OPENMEM_EXCLUDE", str(project))
    path = write(f".claude/projects/{slug(project)}/memory/MEMORY.md", "- A patient's name")
    assert machine().import_memories(path).added == []


def test_nothing_is_offered_on_a_machine_without_agents():
    assert find_importable() == []


def test_an_agents_notes_about_private_life_reach_no_coding_agent(machine, write, home):
    write(".openclaw/workspace/MEMORY.md", "- Takes sertraline 50mg\n- Is quietly looking for a new job")
    project = write("code/api/.git/HEAD", "").parents[1]
    write(f".claude/projects/{slug(project)}/memory/me.md", "---\ntype: user\n---\nThe user's wife has asthma.")
    ann = machine()
    for path in find_importable():
        ann.import_memories(path)
    assert [(memory.project, memory.reach) for memory in ann.matching()] == [(None, "life")] * 3
