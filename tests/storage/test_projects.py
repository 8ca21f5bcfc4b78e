import shutil
import uuid

import pytest

from openmem import OpenMem, OpenMemError
from tests.sharing import run_git as git
from tests.transcripts import START, write

RULE = "Remember that invoices are numbered by year."


def repository(folder, remote=None):
    git("init", "--quiet", "--initial-branch=main", folder)
    git("-C", folder, "commit", "--allow-empty", "-m", f"Start {uuid.uuid4()}")
    if remote:
        git("-C", folder, "remote", "add", "origin", remote)
    return folder


def knows(mem, folder):
    view = mem.seen_from(str(folder))
    return "invoices" in view.context() and "user:" in view.recall("invoices numbered")


@pytest.fixture
def shop(mem, home):
    folder = repository(home / "code/shop")
    write("claude-code", home, [RULE], folder=folder)
    mem.compress(force=True)
    return folder


def test_a_project_follows_its_folder_before_and_after_the_next_run(mem, shop):
    store = shop.rename(shop.with_name("store"))
    assert knows(mem, store)

    write("claude-code", mem.settings.folder.parents[2], ["Hello"], START + 9, folder=store)
    mem.compress()

    assert knows(mem, store)
    assert [(project.name, project.is_missing) for project in mem.projects.all()] == [("store", False)]


@pytest.mark.parametrize("has_commits", [True, False])
def test_another_repository_in_the_same_folder_inherits_nothing(mem, home, shop, has_commits):
    store = shop.rename(shop.with_name("store"))
    repository(shop) if has_commits else git("init", shop)
    assert (knows(mem, shop), knows(mem, store)) == (False, True)

    mem.add("Uses tabs", project=str(shop))
    mem.compress()

    assert (knows(mem, shop), knows(mem, store)) == (False, True)
    assert "tabs" not in mem.context(str(store))


def test_clones_worktrees_submodules_and_subfolders_join_it(mem, home, shop):
    git("clone", shop, home / "second")
    git("-C", shop, "worktree", "add", home / "hotfix")
    git("-C", shop, "-c", "protocol.file.allow=always", "submodule", "add", repository(home / "theme"), "vendor/theme")
    (shop / "src").mkdir()

    assert all(knows(mem, path) for path in (home / "second", home / "hotfix", shop / "vendor/theme", shop / "src"))
    assert not knows(mem, home / "theme")


def test_one_remote_is_one_project_and_one_template_is_not(mem, home):
    starter = repository(home / "starter")
    for name, url in (("a", "https://t0ken@git.example/acme/api.git"), ("b", "git@git.example:globex/api")):
        git("clone", starter, home / name / "api")
        git("-C", home / name / "api", "remote", "set-url", "origin", url)
        mem.add(f"Client {name} pays monthly", project=str(home / name / "api"))
    shallow = repository(home / "shallow", "ssh://git@Git.example:22/acme/api/")

    assert [memory.content for memory in mem.list(project=str(shallow))] == ["Client a pays monthly"]
    assert sorted(mem.projects.names().values()) == ["a/api", "b/api"]
    assert mem.list(project="b/api")[0].content == "Client b pays monthly"
    assert b"t0ken" not in mem.settings.db.with_suffix(".db-wal").read_bytes()
    with pytest.raises(OpenMemError, match="2 projects are named api"):
        mem.list(project="api")


@pytest.mark.parametrize("how", ["deleted", "removed", "removed and merged"])
def test_a_worktree_that_is_gone_before_the_job_runs_is_still_its_repository(mem, home, how):
    shop, worktree = repository(home / "shop"), home / "shop-vat"
    git("-C", shop, "worktree", "add", "-b", "fix/vat", worktree)
    git("-C", worktree, "commit", "--allow-empty", "-m", "Fix")
    shutil.rmtree(worktree) if how == "deleted" else git("-C", shop, "worktree", "remove", worktree)
    if how == "removed and merged":
        git("-C", shop, "merge", "fix/vat")
        git("-C", shop, "branch", "-d", "fix/vat")
    projects = mem._store.projects

    assert projects.register(str(worktree / "src"), branch=None if how == "deleted" else "fix/vat") == str(shop)
    assert projects.register(str(home / "shop-rival"), branch="main") == str(home / "shop-rival")


def test_a_folder_without_git_is_known_by_its_root_and_in_a_new_home(mem, home, monkeypatch):
    (home / "site/src").mkdir(parents=True)
    (home / "site/package.json").write_text("{}")
    write("claude-code", home, [RULE], folder=home / "site/src")
    mem.compress(force=True)
    assert knows(mem, home / "site")

    mem.close()
    monkeypatch.setenv("HOME", str(moved := home.rename(home.with_name("new-home"))))
    with OpenMem() as after:
        assert knows(after, moved / "site/src")


def test_home_is_no_project_even_as_a_repository(mem, home):
    git("init", home)
    assert [mem._store.projects.at(str(folder)) for folder in (home, home / "notes")] == [None, str(home / "notes")]


def test_a_merge_lasts_for_what_is_said_later(mem, home, shop):
    fork = repository(home / "fork")
    mem.add("Uses tabs", project=str(fork))

    assert mem.projects.merge("fork", "shop").memories == 2
    mem.add("Ships on Mondays", project=str(fork))

    assert knows(mem, fork)
    assert [(project.name, project.memories, len(project.folders)) for project in mem.projects.all()] == [
        ("shop", 3, 2)
    ]
