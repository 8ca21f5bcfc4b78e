"""The hourly job under a real cron daemon, and its unit files under systemd's own checker."""

import os
import shutil
import subprocess
import sys

import pytest

from openmem.api import OpenMem
from openmem.install.launch import current_launch, for_scheduler
from openmem.install.schedulers import systemd
from openmem.settings import load_settings
from tests.e2e.programs import debian_unpack

pytestmark = pytest.mark.e2e

# In private namespaces, with the machine's own tables hidden. Only the line's time is changed, to every minute.
CRON_SESSION = r"""
set -eu
for folder in /var/spool /run /etc/cron.d; do [ ! -d $folder ] || mount -t tmpfs none $folder; done
[ ! -e /etc/crontab ] || mount --bind /dev/null /etc/crontab
mkdir -p /var/spool/cron/crontabs
echo '@yearly true # theirs' | crontab -
"$PYTHON" -m openmem setup --yes --only scheduler
crontab -l | sed 's/^17 /* /' | crontab -
env -i "$(command -v cron)" -f &
for _ in $(seq 150); do [ -z "$(find "$HOME" -name openmem.log)" ] || break; sleep 1; done
"$PYTHON" -m openmem doctor
"$PYTHON" -m openmem uninstall --yes
[ "$(crontab -l)" = '@yearly true # theirs' ]
"""


@pytest.fixture
def odd_home(home, monkeypatch):
    odd = home / 'Dana\'s 100% "$home" \\\\'
    odd.mkdir()
    monkeypatch.setenv("HOME", str(odd))
    return odd


@pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("apt-get"), reason="Debian's cron must run as root.")
def test_a_real_cron_daemon_runs_the_installed_line(odd_home):
    cron = debian_unpack("cron")
    environment = {
        "HOME": str(odd_home),
        "PATH": f"{cron}/usr/bin:{cron}/usr/sbin:/usr/bin:/bin",
        "PYTHON": sys.executable,
        "OPENMEM_EXTRACTOR": "heuristic",
    }
    namespaces = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    done = subprocess.run([*namespaces, "sh", "-c", CRON_SESSION], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    with OpenMem() as memory:
        assert memory._store.runs.last_success()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed.")
def test_systemd_reads_the_units_as_they_are_meant(odd_home, tmp_path):
    launch = for_scheduler(current_launch(load_settings()))
    units = []
    for path, data in systemd.files(launch).items():
        units.append(tmp_path / path.name)
        units[-1].write_bytes(data)
    quiet = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (quiet.returncode, quiet.stderr) == (0, "")
    environment = os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}
    dump = subprocess.run(["systemd-analyze", "verify", *units], env=environment, capture_output=True, text=True).stdout
    assert f"Environment: HOME={odd_home}\n" in dump
    assert "OnCalendar: *-*-* *:17:00" in dump
    assert f"{sys.executable} -E -P -m openmem compress" in dump
