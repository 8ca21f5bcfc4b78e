from openmem.spaces import snapshot

TOKEN = "ghp_" + "a1B2c3D4e5" * 4


def test_each_bad_file_is_named_and_the_rest_arrive(machine, remote, write):
    bad = {
        "memories/link.md": write("diary.md", "SECRET diary"),
        "pages/link.md": write("diary.md", "SECRET diary"),
        "memories/huge.md": "SECRET " * 20_000,
        "memories/binary.md": b"\xff\xfe SECRET",
        "memories/open.md": "---\ncategory: fact\nSECRET",
        "memories/rating.md": "---\nimportance: SECRET\n---\nText",
        "memories/chat.md": "---\nproject: '@openclaw/butler'\n---\nSECRET",
        "memories/empty.md": "",
        "memories/\x1b[2Jname.md": "SECRET",
    }
    remote.commit(bad | {"memories/good.md": f"CI signs in with {TOKEN}\x1b", "memories/photo.png": b"\x89"})
    ann = machine(remote)
    problems = ann.sync().problems
    assert ann.live() == ["CI signs in with [redacted]"]
    assert len(problems) == len(bad) and all(line.isprintable() and "SECRET" not in line for line in problems)
    assert "Skipped memories/rating.md in team: its importance must be a number from 0 to 1." in problems
    assert ann.sync().problems == problems
    assert b"SECRET" not in ann.bytes_on_disk() and TOKEN.encode() not in ann.bytes_on_disk()


def test_a_file_that_gets_broken_costs_neither_side_its_text(machine, remote):
    remote.commit({"memories/a.md": "Backups run nightly"})
    ann = machine(remote)
    ann.sync()
    remote.commit({"memories/a.md": "<<<<<<< ours\nBackups run hourly\n=======\nNever\n>>>>>>> theirs"})
    ann.update(1, "Backups run weekly")
    result = ann.sync()
    assert result.sent == 0 and "merge conflict" in result.problems[0]
    remote.commit({"memories/a.md": "Backups run hourly"})
    assert ann.sync().problems == []
    assert ann.live() == ["Backups run hourly", "Backups run weekly"]


def test_a_repository_past_the_limit_is_refused_whole(machine, remote, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_FILES", 1)
    remote.commit({"memories/a.md": "One", "memories/b.md": "Two"})
    ann = machine(remote)
    assert "split it" in ann.spaces.sync()[0].failure and ann.live() == []
