"""What was deleted on one machine of a mirror stays deleted on all."""

import time

import pytest

from openmem.storage.backups import back_up

ALLERGY = "I'm allergic to hazelnuts"


@pytest.fixture
def ann(machine, remote):
    return machine(remote, mirror=True)


def extract(machine, text=ALLERGY, ago=1000):
    """Store a memory as the job would from a transcript, without asking whether its words are barred."""
    memory = machine.new(text, source="extracted:builtin")
    with machine._writer.changing():
        return machine._writer.amend(memory, said_at=int(time.time()) - ago)


def lose_and_recover(machine):
    machine.close()
    machine.settings.db.unlink()
    machine.recover()


def test_a_machine_that_reads_an_older_transcript_does_not_bring_it_back(ann, machine, remote):
    memory = extract(ann)
    ann.sync(), ann.delete(memory.id), ann.sync()
    late = machine(remote, mirror=True)
    extract(late)

    assert late.sync().sent == 0

    assert late.live() == [] and b"hazelnuts" not in late.bytes_on_disk()
    assert late._store.memories.is_barred(remote.files("deleted/").popitem()[1].split('"')[3], memory.said_at)


def test_one_that_was_deleted_before_it_was_published_does_not_come_from_elsewhere(ann, machine, remote):
    ann.delete(extract(ann).id)
    other = machine(remote, mirror=True)
    extract(other)

    other.sync(), ann.sync(), other.sync()

    assert ann.live() == other.live() == []


@pytest.mark.parametrize("who", ["the deleter, before syncing", "the deleter", "another"])
def test_recovering_does_not_bring_it_back(ann, machine, remote, who):
    other, memory = machine(remote, mirror=True), ann.new(ALLERGY)
    ann.new("Backups run nightly")
    for each in (ann, other):
        each.sync()
        back_up(each._store, "2026-01-01")
    ann.delete(memory.id)
    if "before" not in who:
        ann.sync()

    lose_and_recover(other if who == "another" else ann)

    for each in (ann, other, ann):
        each.sync()
    assert [[memory.content for memory in each.matching()] for each in (ann, other)] == [["Backups run nightly"]] * 2


def test_it_returns_when_it_is_said_or_added_again_or_restored(ann, machine, remote, write):
    other = machine(remote, mirror=True)
    said, added, restored = (extract(ann, text) for text in (ALLERGY, "I play the oboe", "I sail a dinghy"))
    export = write("export.json", [*ann.export()][-1])
    ann.sync(), other.sync(), ann.delete(said.id, added.id, restored.id), ann.sync(), other.sync()

    extract(ann, ago=-5), other.new(added.content), ann.import_memories(export)

    for each in (ann, other, ann):
        each.sync()
    assert ann.live() == other.live() == sorted([ALLERGY, added.content, restored.content])


def test_deleting_one_of_two_copies_keeps_the_other_everywhere(ann, machine, remote):
    extract(ann)
    copy = ann.new(ALLERGY, reconcile=False)
    ann.sync(), ann.delete(copy.id), ann.sync()
    late = machine(remote, mirror=True)

    late.sync(), late.sync(), ann.sync()

    assert ann.live() == late.live() == [ALLERGY]


def test_a_team_learns_nothing_from_a_tombstone(machine, remote):
    ann = machine(remote)
    memory = ann.share(ALLERGY)
    ann.sync(), ann.delete(memory.id), ann.sync()
    assert list(remote.files("deleted/").values()) == [""]
