import os

import pytest

from openmem.errors import OpenMemError

TOKEN = "ghp_" + "a1B2c3D4e5" * 4
PORT = "The staging database listens on port 5432"
NEW_PORT = "The staging database listens on port 6543"
LIST = "- I like tea\n- Backups run nightly\n"
JSON = '{"content": "I like tea"}\n{"content": "Backups run nightly"}\n'


@pytest.mark.parametrize("text", [LIST, JSON])
@pytest.mark.parametrize(
    "save",
    [
        "\x1b[32m{}\x1b[0m".format,
        lambda t: "\ufeff" + t,
        lambda t: t.replace("\n", "\r\n"),
        lambda t: t.replace("\n", "\n\n"),
        "# Notes\n".__add__,
    ],
)
def test_how_a_file_was_saved_changes_nothing(machine, write, text, save):
    added = machine().import_memories(write("notes", save(text))).added
    assert [(memory.content, memory.tags) for memory in added] == [("I like tea", ()), ("Backups run nightly", ())]


@pytest.mark.parametrize(
    "bad",
    [
        '{"content": "Cut sho',
        '{"text": "No content"}',
        '{"content": " "}',
        '{"content": "A", "importance": 7}',
        '{"content": "A", "category": "gossip"}',
        '{"content": "A", "created_at": "01/02/2026"}',
        '{"content": "A", "created_at": 1700000000000}',
        '{"content": "A", "evidence": [{"quote": 1}]}',
        '{"content": "A", "tags": ' + "[" * 100_000,
        "42",
        "- " + "long " * 1000,
    ],
    ids=lambda bad: bad[:40],
)
def test_a_bad_record_is_named_by_line_and_nothing_is_imported(machine, write, bad):
    ann = machine()
    with pytest.raises(OpenMemError, match=r"notes, line 4: .*Nothing was imported\.$"):
        ann.import_memories(write("notes", f"{LIST if bad.startswith('-') else JSON}\n{bad}\n"))
    assert ann.live() == []


@pytest.mark.parametrize(("data", "cause"), [(LIST.encode("utf-16"), "UTF-8"), (b"Only prose.", "no Markdown list")])
def test_a_file_of_another_kind_is_refused(machine, write, data, cause):
    with pytest.raises(OpenMemError, match=cause):
        machine().import_memories(write("notes.md", data))


def test_an_item_that_is_about_its_heading_keeps_it(machine, write):
    people = "## Ana\n- Likes tea\n## Bo\n- Likes tea\n## About me\n- Likes cocoa\n"
    servers = "## atlas\n- IP: 10.0.0.1\n- Backups run nightly\n## hermes\n- IP: 10.0.0.2\n"
    assert [memory.content for memory in machine().import_memories(write("notes.md", people + servers)).added] == [
        "Ana: Likes tea",
        "Bo: Likes tea",
        "Likes cocoa",
        "atlas: IP: 10.0.0.1",
        "Backups run nightly",
        "hermes: IP: 10.0.0.2",
    ]


def test_a_dry_run_tells_the_same_and_changes_nothing(machine, write):
    ann, path = machine(), write("notes.md", LIST)
    planned = ann.import_memories(path, dry_run=True)
    assert ann.live() == []
    assert [m.content for m in planned.added] == [m.content for m in ann.import_memories(path).added] != []


@pytest.mark.parametrize(
    "text",
    [
        f"- CI signs in with {TOKEN}",
        f'{{"content": "{TOKEN}", "tags": ["{TOKEN}"], "evidence": [{{"quote": "{TOKEN}", "said_at": 1}}]}}',
        f"- -----BEGIN PRIVATE KEY-----\n\n  {TOKEN[4:]}\n\n  -----END PRIVATE KEY-----\n",
    ],
)
def test_secrets_are_redacted(machine, write, text):
    ann = machine()
    assert "[redacted]" in ann.import_memories(write("notes", text)).added[0].content
    assert TOKEN[4:].lower().encode() not in ann.bytes_on_disk().lower()


def test_importing_again_undoes_nothing_that_the_person_did(machine, write):
    ann, path = machine(), write("notes.md", f"{LIST}- {PORT}\n- The linter is ruff\n")
    tea, backups, _, linter = ann.import_memories(path).added
    ann.delete(tea.id), ann.update(backups.id, "Backups run hourly"), ann.new(NEW_PORT)
    ann.update(linter.id, project="api")
    os.utime(path, (2**32, 2**32))
    again = ann.import_memories(path)
    assert (again.added, again.forgotten, again.known) == ([], 2, 2)
    assert ann.live() == ["Backups run hourly", "The linter is ruff", NEW_PORT]


def test_a_line_that_was_changed_replaces_what_it_was(machine, write):
    ann = machine()
    ann.import_memories(write("notes.md", f"- {PORT}"))
    assert ann.import_memories(write("notes.md", f"- {NEW_PORT}")).replaced == 1
    assert ann.live() == [NEW_PORT]


def test_an_undated_note_replaces_neither_a_memory_nor_its_neighbour(machine, write):
    ann = machine()
    ann._store.memories.update(ann.new("The staging database listens on port 7000"), said_at=1000)
    ann.import_memories(write("notes.md", f"- {PORT}\n- {NEW_PORT}"))
    assert len(ann.live()) == 3


def test_the_markdown_export_keeps_projects_categories_and_the_agents_mark(machine, write):
    ann, bob = machine(), machine()
    ann.new("I like *tea*", category="preference"), ann.new("To do:", category="event", project="/srv/api")
    ann.new("Gifts hide in the attic", project="@openclaw/butler", source="agent")
    bob.import_memories(write("export.md", "\n".join(ann.export("md"))))
    facts = [{(m.content, m.category, m.project, m.by_agent) for m in each.matching()} for each in (ann, bob)]
    assert facts[0] == facts[1]


def test_the_project_takes_only_what_would_be_global(machine, write):
    path = write(
        "a.json", '{"content": "Tea", "project": "global"}\n{"content": "Gifts", "project": "@openclaw/butler"}'
    )
    assert [m.project for m in machine().import_memories(path, project="api").added] == ["api", "@openclaw/butler"]


def test_an_array_that_was_cut_short_is_refused(machine, write):
    with pytest.raises(OpenMemError, match="line 2: The file ends before"):
        machine().import_memories(write("a.json", '[\n{"content": "Tea"},\n'))
