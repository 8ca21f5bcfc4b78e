"""The page beside the hourly job: through a real Ollama, and under a real cron daemon."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from tests import transcripts
from tests.e2e.programs import debian_unpack
from tests.e2e.test_ollama import MODEL, host  # noqa: F401
from tests.e2e.test_schedulers import CRON_SESSION
from tests.web.conftest import words_of
from tests.web.redoing import check_that_changes_outlast_a_redo

pytestmark = pytest.mark.e2e

# One `openmem ui` serves before cron has run the job, and after.
LOOKING = r"""
ip link set lo up
"$PYTHON" -m openmem ui --no-browser > "$HOME/address" &
look() {
  until grep -q http "$HOME/address"; do sleep 0.2; done
  "$PYTHON" -c 'import sys, urllib.request as web; print(web.urlopen(sys.argv[1]).read().decode())' \
    "$(grep -o 'http.*' "$HOME/address")$1" > "$HOME/$2"
}
look health before
"""


def test_edits_moves_deletes_and_rejections_outlast_a_redo_by_a_real_model(host, home, monkeypatch, run):  # noqa: F811
    variables = {"OLLAMA_HOST": host, "OPENMEM_EXTRACTOR": "ollama", "OPENMEM_MODEL": MODEL}
    check_that_changes_outlast_a_redo(home, monkeypatch, run, **variables)


@pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("apt-get"), reason="Debian's cron must run as root.")
def test_health_and_activity_show_a_run_that_cron_started(home):
    cron = debian_unpack("cron")
    transcripts.write("claude-code", home, [("owner", "Remember that releases go out on Tuesdays.")])
    environment = {
        "HOME": str(home),
        "PATH": f"{cron}/usr/bin:{cron}/usr/sbin:/usr/bin:/bin:/usr/sbin:/sbin",
        "PYTHON": sys.executable,
        "OPENMEM_EXTRACTOR": "heuristic",
        "OPENMEM_EMBEDDER": "off",
    }
    script = CRON_SESSION.replace("\nenv -i", f"{LOOKING}env -i")
    script = script.replace('"$PYTHON" -m openmem doctor', "look health after; look activity activity")
    namespaces = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]

    done = subprocess.run(
        [*namespaces, "sh", "-c", script], env=environment, capture_output=True, text=True, timeout=400
    )

    assert done.returncode == 0, done.stdout + done.stderr
    before, after, activity = (words_of((home / name).read_text()) for name in ("before", "after", "activity"))
    assert "OK Scheduler cron" in after
    assert "To do Hourly job It has not run yet" in before
    assert f"OK Hourly job Last success: {time.strftime('%Y-')}" in after
    assert "The hourly job last ran on" in activity
    assert "releases go out on tuesdays" in activity.lower()
