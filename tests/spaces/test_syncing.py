import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from openmem.spaces import pushing, syncing
from openmem.spaces.git import Clone

DEPLOYS = "Deploys go out on Tuesdays"
TOKEN = "ghp_" + "a1B2c3D4e5" * 4


def test_three_homes_converge_and_nothing_private_enters_the_history(tmp_path, remote):
    def start(who, *arguments):
        (tmp_path / who).mkdir(exist_ok=True)
        environment = {"HOME": str(tmp_path / who), "PATH": os.environ["PATH"], "OPENMEM_EMBEDDER": "off"}
        script = "import json, sys\nfrom openmem.cli.main import main\nfor words in json.loads(sys.argv[1]):\n"
        script += "    try: main(words)\n    except SystemExit as end: assert not end.code, words"
        command = [sys.executable, "-c", script, json.dumps(arguments)]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    def together(**work):
        running = {who: start(who, *commands) for who, commands in work.items()}
        printed = {who: process.communicate()[0] for who, process in running.items()}
        assert [process.returncode for process in running.values()] == [0] * len(work)
        return printed

    def first_day(who, *texts):
        private = ["add", f"PRIVATE note about {who}'s health", "--session-id", "PRIVATE-session"]
        details = [
            "--project",
            str(tmp_path / who / "api"),
            "--session-id",
            "PRIVATE-id",
            "--source",
            "session:PRIVATE",
        ]
        adds = [["add", text, *details] for text in texts]
        return [["space", "add", "team", remote.url, "--trusted"], *adds, private, ["share", "1", "2"], ["sync"]]

    together(
        ann=first_day("ann", DEPLOYS, "Invoices are kept for ten years"),
        bob=first_day("bob", "The linter is ruff", f"CI signs in with {TOKEN}"),
        cat=first_day("cat", "Backups run nightly", "The office closes in August"),
    )
    listed = together(**{who: [["sync"], ["list", "--json"]] for who in ("ann", "bob", "cat")})

    def id_of(who, words):
        return next(str(json.loads(line)["id"]) for line in listed[who].splitlines() if words in line)

    together(
        ann=[["update", "1", "Deploys go out on Mondays"], ["delete", id_of("ann", "office")], ["sync"]],
        bob=[["update", id_of("bob", DEPLOYS), "Deploys go out on Fridays"], ["delete", "2"], ["sync"]],
        cat=[
            ["add", "Logs are JSON"],
            ["share", "8"],
            ["update", id_of("cat", "ruff"), "The linter is flint"],
            ["sync"],
        ],
    )
    listed = together(**{who: [["sync"], ["list", "--json", "--limit", "50"]] for who in ("ann", "bob", "cat")})

    expected = ["Backups run nightly", "Deploys go out on Fridays", "Deploys go out on Mondays"]
    expected += ["Invoices are kept for ten years", "Logs are JSON", "The linter is flint"]
    for who, output in listed.items():
        texts = sorted(json.loads(line)["content"] for line in output.splitlines() if line.startswith("{"))
        assert texts == sorted([*expected, f"PRIVATE note about {who}'s health"])
    assert sorted(text.split("---")[-1].strip() for text in remote.files().values()) == expected
    history = remote.everything()
    assert DEPLOYS in history
    assert [word for word in ("PRIVATE", TOKEN, str(tmp_path)) if word in history] == []
    assert set(remote.git("log", "--format=%ae").split()) == {"openmem@localhost"}


def test_a_push_that_loses_a_race_is_made_again(machine, remote, monkeypatch):
    ann, bob = machine(remote), machine(remote)
    ann.share(DEPLOYS), bob.share("The linter is ruff")
    push = pushing.Push.run

    def let_bob_in_first(self):
        monkeypatch.setattr(pushing.Push, "run", push)
        bob.sync()
        push(self)

    monkeypatch.setattr(pushing.Push, "run", let_bob_in_first)
    result = ann.sync()
    assert (result.received, result.sent, len(remote.files())) == (1, 1, 2)


def test_an_unreachable_remote_costs_nothing_and_the_other_spaces_still_sync(machine, remote, make_remote):
    ann = machine(remote)
    memory = ann.share(DEPLOYS)
    ann.spaces.add("zoo", make_remote("zoo").url)
    ann.spaces.share([memory.id], "zoo")
    Path(remote.url).rename(f"{remote.url}.away")
    team, zoo = ann.spaces.sync()
    assert "Cannot sync team" in team.problems[0] and DEPLOYS not in team.problems[0]
    assert (zoo.sent, ann.live(), ann.spaces.list()[0].failure) == (1, [DEPLOYS], team.failure)
    Path(f"{remote.url}.away").rename(remote.url)
    assert ann.spaces.sync("team")[0].sent == 1
    assert ann.spaces.list()[0].failure is None


def test_a_refused_push_waits_and_what_the_server_said_is_not_repeated(machine, remote):
    remote.commit({"memories/lint.md": "The linter is ruff"})
    hook = Path(remote.url, "hooks/pre-receive")
    hook.parent.mkdir()
    hook.write_text(f"#!/bin/sh\necho 'Refused: {DEPLOYS}'\nexit 1\n")
    hook.chmod(0o700)
    ann = machine(remote)
    ann.share(DEPLOYS)
    (result,) = ann.spaces.sync()
    assert result.received == 1 and "declined" in result.failure and DEPLOYS not in result.failure
    hook.unlink()
    assert ann.sync().sent == 1


def test_an_idle_sync_clones_nothing(machine, remote, monkeypatch):
    ann = machine(remote, mirror=True)
    ann.new(DEPLOYS)
    ann.sync()
    ann.search("deploys")
    monkeypatch.setattr(syncing, "cloned", lambda *arguments: pytest.fail("It cloned."))
    assert ann.sync().sent == 0


def test_the_remotes_own_default_branch_is_used(machine, remote):
    remote.git("symbolic-ref", "HEAD", "refs/heads/trunk")
    ann = machine(remote)
    ann.share(DEPLOYS)
    ann.sync()
    assert remote.git("branch").split() == ["*", "trunk"]


def test_a_remote_whose_head_names_no_branch_still_syncs(machine, remote):
    remote.commit({"memories/lint.md": "The linter is ruff"})
    remote.git("symbolic-ref", "HEAD", "refs/heads/master")
    ann = machine(remote)
    ann.share(DEPLOYS)
    assert ann.sync().received == 1 and len(remote.files()) == 2


def test_a_sync_that_dies_after_its_push_is_finished_by_the_next(machine, remote, monkeypatch):
    ann, push = machine(remote), Clone.push
    ann.share(DEPLOYS)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Clone, "push", lambda *arguments: sys.exit(push(*arguments)))
        ann.sync()
    ann.update(1, "Deploys go out on Mondays")
    assert ann.sync().conflicts == 0
    assert [text.splitlines()[-1] for text in remote.files().values()] == ann.live() == ["Deploys go out on Mondays"]


def test_the_hourly_job_syncs(machine, remote):
    remote.commit({"memories/deploys.md": DEPLOYS})
    ann = machine(remote)
    ann.compress()
    assert ann.live() == [DEPLOYS]
