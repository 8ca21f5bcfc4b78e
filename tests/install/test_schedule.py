import plistlib
import subprocess
import sys

import pytest

from openmem.api import OpenMem
from tests.install.fake_programs import write_fake_programs

SCHEDULE = ("setup", "--yes", "--only", "scheduler")
THEIRS = b"MAILTO=''\n\n#  note\n*/5   * * * *  backup \\% caf\xe9 # why\n@reboot x\n"


@pytest.fixture
def odd_home(home, monkeypatch):
    odd = home / 'Dana\'s 100% "$home"'
    odd.mkdir()
    monkeypatch.setenv("HOME", str(odd))
    return odd


@pytest.fixture
def mac(programs, monkeypatch):
    write_fake_programs(programs, "launchctl")
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setenv("OPENMEM_DB", "m.db")


@pytest.fixture
def no_cron(programs):
    (programs / "crontab").unlink()


def test_cron_gets_one_line_and_the_others_stay_byte_for_byte(openmem, programs):
    table = programs / "crontab.table"
    table.write_bytes(THEIRS)
    openmem(*SCHEDULE)
    assert table.read_bytes().startswith(THEIRS)
    assert table.read_bytes().removeprefix(THEIRS).count(b"\n") == 1
    openmem("uninstall", "--yes")
    assert table.read_bytes() == THEIRS


@pytest.mark.parametrize("percent", ["%", "\\%"], ids=["vixie", "busybox"])
def test_the_cron_line_runs_the_job_from_an_empty_environment(openmem, programs, odd_home, monkeypatch, percent):
    monkeypatch.setenv("OPENMEM_DB", "relative.db")
    openmem(*SCHEDULE)
    command = (programs / "crontab.table").read_text().split(" ", 5)[5]
    assert "%" not in command.replace("\\%", "")
    subprocess.run(command.replace("\\%", percent), shell=True, env={}, cwd="/", check=True)
    with OpenMem() as memory:
        assert memory._store.runs.last_success()
    assert list(odd_home.rglob("openmem.log"))


def test_a_time_that_the_person_chose_stays(openmem, programs):
    openmem(*SCHEDULE)
    table = programs / "crontab.table"
    table.write_text(table.read_text().replace("17 *", "5 3"))
    openmem(*SCHEDULE)
    assert [line[:3] for line in table.read_text().splitlines()] == ["5 3"]


def test_a_crontab_that_cannot_be_read_is_never_written(openmem, programs):
    (programs / "crontab.denied").touch()
    status, text = openmem(*SCHEDULE)
    assert (status, "not allowed" in text) == (1, True)
    assert "crontab -\n" not in (programs / "calls").read_text()


def test_with_no_scheduler_the_rest_is_set_up_and_the_person_is_told(openmem, no_cron):
    status, text = openmem("setup", "--yes")
    assert (status, "Install cron" in text) == (0, True)
    assert openmem(*SCHEDULE).status == 1


def test_launchd_gets_a_low_priority_agent_that_runs_as_written(openmem, programs, odd_home, mac):
    assert openmem(*SCHEDULE).status == openmem(*SCHEDULE).status == 0
    (path,) = (odd_home / "Library/LaunchAgents").iterdir()
    agent = plistlib.loads(path.read_bytes())
    assert (agent["Label"], agent["ProcessType"], list(agent["StartCalendarInterval"])) == (
        path.stem,
        "Background",
        ["Minute"],
    )
    assert agent["ProgramArguments"][0] == sys.executable
    subprocess.run(agent["ProgramArguments"], env=agent["EnvironmentVariables"], cwd="/", check=True)
    with OpenMem() as memory:
        assert memory._store.runs.last_success()
    assert (programs / "calls").read_text().count("bootstrap") == 1
    openmem("uninstall", "--yes")
    assert not path.exists()
    assert not (programs / "launchctl.loaded").exists()


def test_launchd_reloads_an_agent_whose_settings_changed(openmem, programs, mac, monkeypatch):
    openmem(*SCHEDULE)
    monkeypatch.setenv("OPENMEM_BOOTSTRAP_LIMIT", "3")
    assert openmem(*SCHEDULE).status == 0
    assert (programs / "calls").read_text().count("bootstrap") == 2


def test_systemd_serves_where_there_is_no_cron_and_keeps_the_job_when_cron_comes(openmem, programs, odd_home, no_cron):
    write_fake_programs(programs, "systemctl")
    openmem(*SCHEDULE)
    units = odd_home / ".config/systemd/user"
    assert 'Dana\'s 100%% \\"$home\\"' in (units / "openmem-hourly.service").read_text()
    assert (programs / "systemctl.openmem-hourly.timer").exists()
    write_fake_programs(programs, "crontab")
    openmem(*SCHEDULE)
    assert not (programs / "crontab.table").exists()
    openmem("uninstall", "--yes")
    assert [*units.iterdir(), *programs.glob("systemctl.*")] == []


def test_an_agent_that_was_disabled_is_enabled_again(openmem, programs, mac):
    (programs / "launchctl.disabled").touch()
    assert openmem(*SCHEDULE).status == 0
    assert (programs / "launchctl.loaded").exists()


def test_a_mac_with_no_desktop_login_gets_cron(openmem, programs, mac):
    (programs / "launchctl.ssh").touch()
    status, text = openmem(*SCHEDULE)
    assert (status, "cron runs the job" in text, "sudo" in text) == (0, True, False)


def test_over_ssh_an_existing_agent_is_not_doubled_by_cron(openmem, programs, mac):
    openmem(*SCHEDULE)
    (programs / "launchctl.loaded").rename(programs / "launchctl.ssh")
    assert "Nobody is logged in" in openmem(*SCHEDULE).text
    assert not (programs / "crontab.table").exists()
