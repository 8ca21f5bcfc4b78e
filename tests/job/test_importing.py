import json
import zipfile

import pytest

from openmem.scope import CHATS, Agent
from openmem.transfer.chats import reading
from tests.disk import files_holding
from tests.transcripts import START, iso

TOKEN = "ghp_" + "a1B2c3D4e5" * 4
TALK = [
    ("a", None, "user", "Remember that my kiln is a Rohde."),
    ("b", "a", "assistant", "A good kiln for stoneware."),
    ("c", "b", "user", "Is cobalt food safe?"),
    ("d", "b", "user", f"Is celadon food safe? My token is {TOKEN}"),
    ("e", "d", "assistant", "Celadon is, when fired to maturity."),
]


def chatgpt(messages, name="chat-1", **more):
    mapping = {f"{name}root": {"message": None, "parent": None}}
    for at, (key, parent, role, text) in enumerate(messages):
        message = {"author": {"role": role}, "create_time": START + at + 0.5, "recipient": "all"}
        said = text if isinstance(text, dict) else {"content": {"content_type": "text", "parts": [text]}}
        mapping[name + key] = {"message": message | said, "parent": name + (parent or "root")}
    return {"title": "Glazes", "mapping": mapping, "current_node": name + messages[-1][0], "id": name, **more}


def claude(messages, name="chat-1", **more):
    rows = [
        {
            "uuid": name + key,
            "parent_message_uuid": name + parent if parent else "00000000-0000-4000-8000-000000000000",
            "sender": "human" if role == "user" else role,
            "created_at": iso(START + at),
            "text": "This block is not supported on your current device yet.",
            "content": [{"type": "injected_prompt_block", "prompt": "Injected"}, {"type": "text", "text": text}],
            "attachments": [{"extracted_content": "Pasted"}],
        }
        for at, (key, parent, role, text) in enumerate(messages)
    ]
    return {"uuid": name, "name": "Glazes", "account": {"uuid": "ann"}, "chat_messages": rows, **more}


SERVICES = pytest.mark.parametrize(("host", "chat"), [("chatgpt", chatgpt), ("claude-ai", claude)])


@pytest.fixture
def save(write):
    return lambda *chats, name="conversations.json": write(name, json.dumps(chats))


def zipped(path, **files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, chats in files.items():
            archive.writestr(f"{name.replace('_', '-')}.json", json.dumps(chats))
    return path


def stored(mem):
    return [turn.text for turn in mem._store.turns.select("1 ORDER BY t.id")]


@SERVICES
def test_the_current_branch_is_searched_and_extracted_like_an_assistants_chat(run, mem, save, host, chat):
    assert "4 new turns from 1 conversation" in run("import", save(chat(TALK))).out
    run("compress", "--force")

    assert stored(mem) == [TALK[0][3], TALK[1][3], "Is celadon food safe? My token is [redacted]", TALK[4][3]]
    assert files_holding(mem.settings.folder, TOKEN) == []
    assert [len(mem.search("kiln", host=each)) for each in (host, "codex")] == [1, 0]
    assert ["maturity" in mem.recall("celadon", host=each) for each in (host, "codex")] == [True, False]
    found = [mem.seen_by(Agent(place)).recall("celadon kiln", project="*") for place in (CHATS, "shop")]
    assert [("maturity" in text, "Rohde" in text) for text in found] == [(True, True), (False, False)]


@SERVICES
def test_a_later_export_adds_what_is_new_and_an_older_one_nothing(mem, save, host, chat):
    first, later = save(chat(TALK[:3]), name="first.json"), save(chat(TALK), chat(TALK[:1], "chat-2"))
    assert [mem.import_memories(path).turns for path in (first, first, later, first, later)] == [3, 0, 3, 0, 0]
    assert ["cobalt" in text for text in stored(mem)] == [False] * 5


@SERVICES
def test_what_was_forgotten_or_off_the_record_is_not_imported(mem, save, host, chat):
    secret = [("x", None, "user", "off the record: I am leaving Ottervik"), ("y", "x", "assistant", "Ottervik, oh.")]
    mem.import_memories(save(chat(TALK[:2]), chat(secret, "chat-2")))
    mem.forget(sessions=["chat-1"])
    mem.import_memories(save(chat(TALK), chat(secret, "chat-2")))
    assert stored(mem) == []


def test_only_what_chatgpt_showed_as_said_is_taken(mem, save):
    spoken = [{"content_type": "image_asset_pointer"}, {"content_type": "audio_transcription", "text": "Which glaze?"}]
    messages = [
        ("user", {"content": {"content_type": "user_editable_context", "user_profile": "Hidden"}}),
        ("user", {"content": {"parts": ["Hidden"]}, "metadata": {"is_visually_hidden_from_conversation": True}}),
        ("user", {"content": {"content_type": "multimodal_text", "parts": spoken}, "create_time": None}),
        ("assistant", {"content": {"parts": ["Hidden"]}, "recipient": "bio"}),
        ("tool", "Hidden"),
        ("assistant", 'Ask \ue200entity\ue202["city","Bergen",0]\ue201.\ue200cite\ue202turn0search1\ue201\ud83d'),
    ]
    chain = [(str(at + 1), at and str(at), *message) for at, message in enumerate(messages)]
    result = mem.import_memories(save(chatgpt(chain), chatgpt(TALK, "chat-2", is_do_not_remember=True)))
    assert (stored(mem), result.withheld) == (["Which glaze?", "Ask Bergen."], 1)


def test_an_export_may_be_zipped_split_or_unpacked(mem, home, save, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_CHARS", 37)
    a, b, c, d, e, f = ([chatgpt(TALK, name)] for name in "abcdef")
    (home / "parts").mkdir()
    (
        zipped(home / "parts/conversations-000.zip", conversations=c),
        zipped(home / "parts/conversations-001.zip", conversations=d),
    )
    save(*e, name="unpacked/conversations-000.json"), save(*f, name="unpacked/conversations-001.json")
    both = zipped(home / "export.zip", conversations_000=a, conversations_001=b, shared_conversations=[{"id": 1}])
    shown = []
    for path in (both, home / "parts", home / "unpacked"):
        assert mem.import_memories(path, progress=lambda *step: shown.append(step)).conversations == 2
    assert shown and all(done <= total for _, done, total in shown)


def test_a_dry_run_stores_nothing(run, mem, save):
    assert "Would import 4 new turns" in run("import", save(claude(TALK)), "--dry-run").out
    assert stored(mem) == []


WHOLE = json.dumps([chatgpt(TALK), chatgpt(TALK, "chat-2")])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("conversations.json", WHOLE[:-200], "cut short at conversation 2"),
        ("conversations.json", WHOLE[:-1], "cut short"),
        ("renamed.json", WHOLE.replace('"chat-2"}', "oops}"), "damaged"),
        ("conversations.json", WHOLE.replace('"author"', '"writer"'), "damaged"),
        ("conversations.json", WHOLE.encode("utf-16"), "not UTF-8"),
        ("conversations.json", '[{"messages": []}]', "no ChatGPT or Claude.ai export"),
        ("conversations.json", WHOLE.replace('"text"', '"prose"'), "no message that OpenMem can read"),
        ("conversations.json", "", "no ChatGPT or Claude.ai export"),
        ("export.zip", "<html>The link has expired</html>", "damaged"),
        ("export.zip", b"PK\5\6" + bytes(18), "holds no conversations.json"),
        ("manifest.json", '{"data_files": [{"export_url": "x"}]}', "conversations-000.zip"),
        ("conversations.json", json.dumps([claude(TALK), claude(TALK, "2", account={"uuid": "bo"})]), "2 people"),
    ],
    ids=range(12),
)
def test_a_damaged_or_unknown_file_gets_one_line_and_changes_nothing(run, mem, write, monkeypatch, name, data, cause):
    monkeypatch.setattr("openmem.job.intake.BATCH_CHARS", 1)
    printed = run("import", write(name, data))
    assert (printed.status, printed.err.count("\n"), cause in printed.err, stored(mem)) == (1, 1, True, [])
