from openmem.spaces.git import Clone

PORT = "The staging database listens on port 5432"
NEW_PORT = "The staging database listens on port 6543"


def test_a_replacement_retires_the_shared_memory_but_stays_private_until_it_is_shared(machine, remote):
    ann, bob = machine(remote), machine(remote)
    ann.share(PORT)
    ann.sync(), bob.sync()
    new = ann.new(NEW_PORT)
    assert f"openmem share {new.id} --space team" in ann.sync().notes[0]
    bob.sync()
    assert bob.live() == [] and "port 6543" not in remote.everything()
    ann.spaces.share([new.id])
    assert ann.sync().notes == []
    bob.sync()
    assert bob.live() == [NEW_PORT] and bob.find("5432").superseded_by == bob.find("6543").id


def test_a_mirror_carries_replacements_and_revivals(machine, remote):
    ann, bob = machine(remote, mirror=True), machine(remote, mirror=True)
    old = ann.new(PORT)
    ann.sync()
    ann.new(NEW_PORT)
    ann.sync(), bob.sync()
    assert bob.find("5432").superseded_by == bob.find("6543").id
    ann.update(old.id, revive=True)
    ann.sync(), bob.sync()
    assert bob.live() == [PORT, NEW_PORT]


def test_a_mirror_leaves_out_other_agents_and_other_people(machine, remote, make_remote):
    other = make_remote("other")
    other.commit({"memories/a.md": "Said by a colleague"})
    ann = machine(remote, mirror=True)
    ann.spaces.add("other", other.url)
    ann.new(PORT), ann.new("Told to the butler", project="@openclaw/butler")
    ann.spaces.sync(), ann.spaces.sync()
    assert len(ann.live()) == 3
    assert [text.splitlines()[-1] for text in remote.files().values()] == [PORT]


def test_a_memory_deleted_before_its_first_push_never_goes(machine, remote):
    ann = machine(remote)
    ann.delete(ann.share(PORT).id)
    assert ann.sync().sent == 0 and remote.everything() == ""


def test_a_rewording_that_the_person_did_not_make_does_not_go(machine, remote):
    ann = machine(remote)
    memory = ann.share(PORT)
    ann.sync()
    with ann._writer.changing():
        ann._writer.revise(memory, content="A model's new reading of a private conversation")
    assert ann.sync().sent == 0


def test_changes_made_during_a_push_go_with_the_next(machine, remote, monkeypatch):
    ann = machine(remote)
    edited, deleted, push = ann.share(PORT), ann.share("Backups run nightly"), Clone.push

    def push_slowly(*arguments):
        ann.update(edited.id, NEW_PORT), ann.delete(deleted.id)
        push(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Clone, "push", push_slowly)
        ann.sync()
    ann.sync()
    assert [text.splitlines()[-1] for text in remote.files().values()] == [NEW_PORT]


def test_a_file_named_by_hand_is_edited_in_place_and_other_files_stay(machine, remote):
    remote.commit({'memories/-db "port".md': PORT, "README.md": "Ours"})
    ann = machine(remote)
    ann.sync()
    ann.update(ann.find(PORT).id, NEW_PORT)
    ann.sync()
    assert NEW_PORT in remote.git("show", 'main:memories/-db "port".md')
    assert remote.git("show", "main:README.md") == "Ours"


def test_a_memory_that_takes_a_deleted_ones_id_does_not_take_its_file(machine, remote, write):
    ann = machine(remote)
    memory = ann.share(PORT)
    ann.sync()
    ann.update(memory.id, NEW_PORT), ann.delete(memory.id)
    (private,) = ann.import_memories(write("a.json", f'{{"id": {memory.id}, "content": "I take insulin"}}')).added
    ann.sync()
    assert private.id == memory.id and remote.files() == {}
