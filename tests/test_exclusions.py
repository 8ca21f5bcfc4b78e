import pytest

from openmem import OpenMem, OpenMemError
from openmem.settings import load_settings
from tests.sharing import run_git as git
from tests.transcripts import write


@pytest.mark.parametrize(
    "entry",
    ["~/clients", "~/clients/", "~/clients/*", "$HOME/clients", "${HOME}/CLIENTS", "~/**/acme", "acme", "~/link"],
)
def test_an_entry_covers_the_folder_its_subfolders_and_its_worktrees(home, entry):
    git("init", acme := home / "clients/acme")
    git("-C", acme, "commit", "--allow-empty", "-m", "Start")
    git("-C", acme, "worktree", "add", home / "hotfix")
    (home / "link").symlink_to(home / "clients")
    settings = load_settings(exclude=[entry])

    assert all(settings.excludes(str(folder)) for folder in (acme, acme / "src", home / "hotfix", home / "link/acme"))
    assert not any(settings.excludes(str(folder)) for folder in (home, home / "clients-old", home / "acme2"))


def test_a_variable_that_is_not_set_is_an_error():
    with pytest.raises(OpenMemError, match="variables that are set"):
        load_settings(exclude=["$NO_SUCH_FOLDER/acme"])


def test_excluding_offers_what_was_read_and_a_variable_does_not_undo_it(mem, home, monkeypatch):
    for name in ("acme", "blog"):
        (home / name).mkdir()
        write("codex", home, [f"Remember that {name} ships on Mondays."], folder=home / name)
    mem.compress(force=True)

    assert [project.name for project in mem.exclude("acme")] == ["acme"]

    assert "acme" not in mem.settings.cache_file.read_text()
    monkeypatch.setenv("OPENMEM_EXCLUDE", "~/typo")
    with OpenMem() as later:
        assert later.idle_exclusions() == [home / "typo"]
        assert len(later.seen_from("blog").list(project="*")) == 1
        with pytest.raises(OpenMemError, match="excluded"):
            later.seen_from("acme")
