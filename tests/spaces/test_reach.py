from openmem.scope import CHATS, Agent

PERSONAL = {"doubt": "we moved the kiln: to Halvard's", "doubted_at": 5, "reviewed_at": 7, "is_placed": True}


def test_a_mirror_carries_reach_folder_expiry_and_the_persons_choices(machine, remote):
    ann, other = machine(remote, mirror=True), machine(remote, mirror=True)
    pills, kiln = ann.new("I take sertraline", reach="life"), ann.new("The kiln is out back", project="shop")
    ann.sync(), other.sync()
    later = PERSONAL | {"folder": "web/app", "expires_at": 2**32}
    with ann._writer.changing():
        ann._writer.amend(kiln, **later, doubt_turn=9)

    ann.sync(), other.sync()

    assert {name: getattr(other.find("kiln"), name) for name in (*later, "doubt_turn")} == later | {"doubt_turn": None}
    assert [len(other.seen_by(Agent(place)).search("sertraline")) for place in (CHATS, "shop")] == [1, 0]
    other.update(other.find("sertraline").id, reach="work"), other.sync(), ann.sync()
    assert ann.get(pills.id).memory.reach == "work"


def test_a_team_gets_a_life_memory_only_by_its_id_and_never_later_words(machine, remote):
    ann, bob = machine(remote), machine(remote, trusted=True)
    ann.new("I take sertraline", reach="life")
    with ann._writer.changing():
        ann._writer.amend(ann.new("I am away in May", reach="life"), **PERSONAL)
    ann.spaces.share([ann.find("May").id])

    ann.sync(), bob.sync()

    assert [(memory.content, memory.reach) for memory in bob.matching()] == [("I am away in May", "life")]
    assert "Halvard" not in remote.everything()


def test_a_file_rewritten_without_the_later_fields_loses_none(machine, remote):
    ann = machine(remote, mirror=True)
    memory = ann.new("The dentist is on Friday", reach="life", expires="2099-01-01")
    ann.sync()
    (path,) = remote.files()
    remote.commit({path: '---\nproject: "@life"\n---\nThe dentist is on Monday'})

    ann.sync()

    assert (ann.find("Monday").reach, ann.find("Monday").expires_at) == ("life", memory.expires_at)
    assert "expires_at" in remote.files()[path]
