import os

import pytest

from openmem.spaces import git as module
from openmem.spaces.git import GitFailed, find_tip
from openmem.spaces.logins import without_login

URL = "https://ann:hunter2@git.invalid/memories.git?token=hunter2"


@pytest.fixture
def fake_git(write, monkeypatch):
    def install(script):
        program = write("bin/git", f"#!/bin/sh\n{script}\n")
        program.chmod(0o700)
        monkeypatch.setenv("PATH", f"{program.parent}:{os.environ['PATH']}")

    return install


def test_credentials_appear_in_no_listing_or_message(machine, fake_git):
    fake_git("exit 0")
    ann = machine()
    assert ann.spaces.add("team", URL).url == "https://git.invalid/memories.git"
    fake_git('echo "fatal: cannot read $*" >&2; exit 128')
    failure = ann.spaces.sync()[0].failure
    assert "cannot read" in failure and "hunter2" not in failure + repr(ann.spaces.list())


@pytest.mark.parametrize("login", ["token@", "ann:p@ss/word@", "git:hunter2@", "git@corp:hunter2@"])
def test_any_login_is_cut_from_a_url(login):
    assert without_login(f"at 'https://{login}git.invalid/a'") == "at 'https://git.invalid/a'"


def test_a_git_that_hangs_is_stopped_with_its_children(fake_git, monkeypatch):
    fake_git("sleep 60 & wait")
    monkeypatch.setattr(module, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(GitFailed, match="no answer"):
        find_tip("anywhere")


def test_git_asks_for_no_password(write, monkeypatch, home):
    asker = write("ask", f"#!/bin/sh\ntouch {home}/asked\n")
    asker.chmod(0o700)
    write(".gitconfig", f"[core]\naskPass = {asker}\n")
    monkeypatch.setenv("SSH_ASKPASS", str(asker))
    with pytest.raises(GitFailed, match="prompts disabled"):
        module.git("credential", "fill", feed=b"url=https://git.invalid\n")
    assert not (home / "asked").exists()


def test_a_missing_git_is_named(monkeypatch, home):
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(GitFailed, match="not installed"):
        find_tip("anywhere")


def test_the_persons_git_setup_gives_the_author_and_disturbs_nothing(machine, remote, write, monkeypatch, home):
    write("hooks/pre-push", "#!/bin/sh\nexit 1\n").chmod(0o700)
    config = (
        f"[user]\nname = Ann\nemail = ann@example.com\n[commit]\ngpgSign = true\n[core]\nhooksPath = {home}/hooks\n"
    )
    write(".gitconfig", config + "[safe]\nbareRepository = explicit\n")
    ann = machine(remote)
    ann.share("Backups run nightly")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_OBJECT_DIRECTORY", str(home / "elsewhere"))
        ann.sync()
    write(".gitconfig", "")
    assert remote.git("log", "--format=%an <%ae>: %s") == "Ann <ann@example.com>: Sync 1 memory\n"
