import stat

import pytest

from openmem.spaces.git import _UNATTENDED
from openmem.storage.backups import back_up
from openmem.storage.spaces import Space, SpaceTable

SECRET = "hunter2hunter2"
URL = f"https://ann:{SECRET}@git.invalid/team.git"


@pytest.fixture(autouse=True)
def only_with_the_login(remote, monkeypatch):
    """Git takes that very URL for the repository on disk, and may use no other protocol to reach any other."""
    for name, value in (("KEY_0", f"url.{remote.url}.insteadOf"), ("VALUE_0", URL), ("COUNT", "1")):
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    monkeypatch.setitem(_UNATTENDED, "GIT_ALLOW_PROTOCOL", "file")


@pytest.mark.parametrize("by_earlier_version", [False, True])
def test_a_login_works_and_is_in_one_private_file_until_the_space_is_removed(machine, remote, by_earlier_version):
    ann = machine()
    if by_earlier_version:
        SpaceTable(ann._store.db).save(Space("team", URL))
    else:
        ann.spaces.add("team", URL)
    back_up(ann._store, "2026-01-01")
    ann.share("Backups run nightly")

    assert (ann.sync().sent, SECRET.encode() in ann.bytes_on_disk()) == (1, False)

    (file,) = ann.settings.config.parent.iterdir()
    assert (SECRET in file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (True, 0o600)
    ann.spaces.add("team", "https://git.invalid/team.git", trusted=True)
    assert ann.sync().failure is None
    ann.spaces.remove("team")
    assert SECRET not in file.read_text()
