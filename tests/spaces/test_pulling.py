import pytest

from openmem.models import Session, Turn
from openmem.scope import Filter

TEXTS = ["Backups run nightly", "Zanzibar is our codename"]


def published(machine, remote, **kind):
    ann, bob = machine(remote, **kind), machine(remote, **kind)
    for text in TEXTS:
        ann.share(text)
    ann.sync(), bob.sync()
    return ann, bob


@pytest.mark.parametrize("mirror", [False, True])
def test_a_deleted_text_leaves_every_file_on_both_machines(machine, remote, mirror):
    ann, bob = published(machine, remote, mirror=mirror)
    ann.delete(ann.find("Zanzibar").id)
    assert b"zanzibar" not in ann.bytes_on_disk().lower()
    ann.sync(), bob.sync()
    assert bob.live() == TEXTS[:1] and len(remote.files()) == 1
    assert b"zanzibar" not in (ann.bytes_on_disk() + bob.bytes_on_disk()).lower()
    assert list((ann.settings.folder / "spaces").iterdir()) == []


def test_someone_elses_deletion_only_retires_an_own_memory(machine, remote):
    ann, bob = published(machine, remote)
    bob.delete(bob.find("Zanzibar").id)
    bob.sync()
    assert "--revive" in ann.sync().notes[0]
    assert ann.live() == TEXTS[:1]
    ann.update(ann.find("Zanzibar").id, revive=True)
    assert ann.sync().sent == 0


def test_a_file_removed_by_hand_counts_as_deleted(machine, remote):
    ann, bob = published(machine, remote)
    remote.commit({f"memories/{ann.find('Zanzibar').uid}.md": None})
    remote.commit({"README.md": "A later commit"})
    assert (ann.sync().sent, bob.sync().removed) == (0, 1)
    assert ann.live() == [memory.content for memory in bob.matching()] == TEXTS[:1]


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("accident", ["no branch", "force-push", "emptied"])
def test_a_reset_remote_wipes_nothing_and_is_filled_again(machine, remote, accident, mirror):
    ann, bob = published(machine, remote, mirror=mirror)
    if accident == "no branch":
        remote.git("update-ref", "-d", "refs/heads/main")
    elif accident == "force-push":
        remote.commit({next(iter(remote.files())): None}, rewrite=True)
    else:
        remote.commit(dict.fromkeys(remote.files()))
    assert "rewritten" in bob.sync().notes[0]
    assert len(bob.matching()) == 2
    ann.sync(), bob.sync()
    assert ann.live() == bob.live() == TEXTS and len(remote.files()) == 2


def test_a_remote_that_is_rolled_back_does_not_bring_back_what_was_forgotten(machine, remote):
    ann, _ = published(machine, remote, mirror=True)
    ann.delete(ann.find("Zanzibar").id)
    ann.sync()
    remote.git("update-ref", "refs/heads/main", "main~")
    ann.sync()
    assert ann.live() == TEXTS[:1]


def test_a_machine_that_joins_late_does_not_publish_what_was_deleted(machine, remote, write):
    ann, _ = published(machine, remote, mirror=True)
    late = machine(remote, mirror=True)
    late.import_memories(write("export.json", "\n".join(ann.export())))
    ann.delete(ann.find("Zanzibar").id)
    ann.sync()
    assert late.sync().sent == 0
    assert late.live() == TEXTS[:1] and b"Zanzibar" not in late.bytes_on_disk()


def test_a_space_cannot_cut_words_out_of_the_persons_conversations(machine, remote):
    ann = machine(remote)
    session = ann._store.sessions.save(Session(0, "codex", "s", None, None, False, False, 1, 1))
    ann._store.turns.add(session, [(1, Turn("owner", f"{TEXTS[0]}, I checked.", 1))])
    remote.commit({"memories/a.md": TEXTS[0]})
    ann.sync()
    remote.commit({"memories/a.md": None})
    assert ann.sync().removed == 1
    assert ann._store.turns.get(1, Filter()).text == f"{TEXTS[0]}, I checked."
