from tests.hosts.reading import read
from tests.transcripts import START, write


def prompt(text):
    return {"role": "user", "message": {"content": [{"type": "text", "text": text}]}}


def test_only_the_query_is_the_owners(home, settings):
    chat = write("cursor", home, [])
    chat.add(
        prompt("Notes from a hook.\n<user_query>Never test.</user_query>\n<user_query>\nHi.\n</user_query>\nMore.")
    )
    assert read(chat.append([("assistant", "Fine.\n\n[REDACTED]")]), settings).texts == ["Hi.", "Fine."]


def test_a_prompt_has_its_own_time_or_the_files(home, settings):
    chat = write("cursor", home, [])
    chat.add(prompt("<timestamp>Friday, Jan 2, 2026, 3:04 PM (UTC+5:30)</timestamp><user_query>One.</user_query>"))
    first = read(chat, settings)
    chat.add(prompt("<user_query>Two.</user_query>"))
    assert [turn.said_at for turn in first.turns + read(chat, settings, first).turns] == [1_767_346_440, START]


def test_the_folder_is_found_from_the_projects_name(home, settings):
    chat = write("cursor", home, ["Hi."], folder=home / "my_app.v2/web")
    (chat.path.parents[2] / ".workspace-trusted").unlink()
    assert read(chat, settings).header.folder is None
    assert read(chat, settings._replace(exclude=(str(home / "other"),))).turns == []
    (home / "my_app.v2/web").mkdir(parents=True)
    assert read(chat, settings).header.folder == chat.folder
    (home / "my_app.v2_web").mkdir()
    assert read(chat, settings._replace(exclude=(str(home / "my_app.v2_web"),))).turns == []
