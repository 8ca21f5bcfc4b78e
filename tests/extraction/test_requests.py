import pytest

from tests.extraction.talk import drafts, memories


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Remember that I work as a lector", "I work as a lector"),
        ("oh and please remember: the VPN is called moat", "the VPN is called moat"),
        ("Can you remember that builds run on tern?", "builds run on tern?"),
        ("Builds run on tern. Remember that.", "Builds run on tern."),
        ("Remember this. Builds run on tern.", "Builds run on tern."),
        ("Merk dir, dass der Server Tern heißt", "der Server Tern heißt"),
        ("Recuerda que el servidor se llama Tern", "el servidor se llama Tern"),
        ("Retiens que le serveur s'appelle Tern", "le serveur s'appelle Tern"),
        ("Zapamatuj si, že server se jmenuje Tern", "server se jmenuje Tern"),
        ("Zapamiętaj, że serwer nazywa się Tern", "serwer nazywa się Tern"),
        ("Запомни: сервер называется Tern", "сервер называется Tern"),
        ("Şunu unutma: sunucunun adı Tern", "sunucunun adı Tern"),
        ("请记住：服务器叫燕鸥", "服务器叫燕鸥"),
        ("기억해줘: 서버 이름은 턴이야", None),
        ("서버 이름이 턴이라는 걸 기억해", None),
        ("Sunucunun adının Tern olduğunu hatırla", None),
        ("サーバー名はターンだと覚えておいて", None),
        ("N’oublie pas que le serveur s’appelle Tern", "le serveur s’appelle Tern"),
        ("remember that Pat said: no deploys on Fridays", "Pat said: no deploys on Fridays"),
        ("remember to always use uv", None),
        ("builds run on tern, remember that", None),
    ],
)
def test_what_is_asked_for_is_injected_whatever_the_picker_thinks(said, kept):
    [draft] = drafts(said)
    assert (draft.content, draft.importance) == (kept or said, 0.85)
    assert draft.quote in said


def test_a_request_covers_the_list_under_it():
    found = memories("Remember the following:\n- tabs in Go\n- spaces in YAML\n\nNow fix the build")
    assert found == ["tabs in Go", "spaces in YAML"]


@pytest.mark.parametrize(
    "said",
    [
        "I remember that we had a cache",
        "Do you remember that bug?",
        "remember that bug we had in May?",
        "I can't remember the port",
        "Remember me is unchecked by default",
        "the form should remember the last tab",
        "remember to push when you are done",
        "don't forget the tests",
        "Remember that invoices go to my new account. Thanks, Pat",
        "记住：密码 abc-defg-0000",
        "stop remembering this repo",
        "Remember that my door code is 4417",
        "Remember that the token is [REDACTED]",
    ],
)
def test_other_talk_of_remembering_and_secrets_are_not_kept(said):
    assert memories(said) == []
