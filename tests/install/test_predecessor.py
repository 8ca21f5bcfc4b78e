import json

import pytest

from tests.install.fake_programs import write_fake_programs

SCHEDULE = ("setup", "--yes", "--only", "scheduler")
OLD_SCRIPT = "/home/d/.openclaw/workspace/skills/openmem/scripts/auto_compress.py"
JOBS = {"jobs": [{"id": "j1", "name": "theirs"}, {"id": "j2", "name": "openmem-compress"}]}


@pytest.fixture
def gateway(programs):
    write_fake_programs(programs, "openclaw")
    (programs / "openclaw.jobs").write_text(f"A notice.\n{json.dumps(JOBS)}")


def test_removes_the_job_from_openclaw_even_if_cron_is_closed_to_us(openmem, gateway, programs):
    (programs / "crontab.denied").touch()
    assert "Removed openmem-compress" in openmem(*SCHEDULE).text
    assert [call for call in (programs / "calls").read_text().splitlines() if " rm " in call] == ["openclaw cron rm j2"]


def test_fails_loudly_when_the_job_survives(openmem, gateway, programs):
    (programs / "openclaw.stubborn").touch()
    status, text = openmem(*SCHEDULE)
    assert (status, "STILL SCHEDULED" in text) == (1, True)


@pytest.mark.parametrize(
    ("stored", "status", "warning"),
    [(None, 0, "CANNOT CONFIRM"), (JOBS, 1, "STILL SCHEDULED"), ({"jobs": []}, 0, None)],
)
def test_with_the_gateway_down_it_goes_by_the_stored_jobs(openmem, gateway, programs, write, stored, status, warning):
    (programs / "openclaw.down").touch()
    write(".openclaw/workspace/skills/openmem/scripts/auto_compress.py", "")
    if stored:
        write(".openclaw/cron/jobs.json", stored)
    result = openmem(*SCHEDULE)
    assert result.status == status
    assert warning in result.text if warning else "DESTROYS" not in result.text


def test_with_no_sign_of_it_nothing_is_said_about_it(openmem, gateway, programs):
    (programs / "openclaw.down").touch()
    assert "1.3" not in openmem(*SCHEDULE).text


def test_removes_the_job_from_cron_and_nothing_like_it(openmem, programs, write):
    write("openmem/openmem/__main__.py", "")
    ours = write("openmem/scripts/auto_compress.py", "")
    kept = f"# 0 * * * * {OLD_SCRIPT}\n0 * * * * /opt/photos/auto_compress.py\n0 3 * * * python3 {ours} --force\n"
    spaced = write("my code/openmem/openmem/__main__.py", "").parents[1]
    kept += f"0 4 * * * python3 '{spaced}/scripts/auto_compress.py'\n"
    kept += f"0 5 * * * cd {ours.parents[1]} && python3 scripts/auto_compress.py\n"
    kept += "0 6 * * * openmem compress # openmem-compress\n0 7 * * * gzip /logs/openmem-compress.log\n"
    table = programs / "crontab.table"
    table.write_text(f"0 * * * * python3 {OLD_SCRIPT}\n{kept}")
    assert "is still in cron" in openmem("doctor").text
    openmem(*SCHEDULE)
    assert table.read_text().startswith(kept)


def test_removes_the_job_from_launchd(openmem, programs, write, monkeypatch):
    write_fake_programs(programs, "launchctl")
    monkeypatch.setattr("sys.platform", "darwin")
    old = write("Library/LaunchAgents/old.plist", f"<string>{OLD_SCRIPT}</string>")
    theirs = write("Library/LaunchAgents/theirs.plist", "<string>backup</string>")
    openmem(*SCHEDULE)
    assert (old.exists(), theirs.exists()) == (False, True)
    assert str(old) in (programs / "calls").read_text()


def test_removes_the_job_from_systemd(openmem, programs, write):
    write_fake_programs(programs, "systemctl")
    units = [write(f".config/systemd/user/openmem-compress.{kind}", "") for kind in ("service", "timer")]
    openmem(*SCHEDULE)
    assert not any(unit.exists() for unit in units)
    assert "disable --now openmem-compress.timer" in (programs / "calls").read_text()
