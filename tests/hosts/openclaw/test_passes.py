import os

import pytest

from openmem.errors import OpenMemError
from openmem.hosts.openclaw.passes import issue_pass, redeem_pass


def test_a_pass_names_its_agent_once(settings):
    name = issue_pass(settings, "@openclaw/work")
    assert redeem_pass(settings, name) == "@openclaw/work"
    with pytest.raises(OpenMemError):
        redeem_pass(settings, name)


@pytest.mark.parametrize("forged", [None, "", 7, "@openclaw", "0" * 32, "../kept", "a" * 5000])
def test_a_forged_pass_is_refused(settings, forged):
    issue_pass(settings, "@openclaw")
    (settings.folder / "kept").touch()
    with pytest.raises(OpenMemError, match="only its owner"):
        redeem_pass(settings, forged)
    assert (settings.folder / "kept").exists()


def test_old_passes_are_refused_and_swept(settings):
    names = [issue_pass(settings, "@openclaw") for _ in range(2)]
    for name in names:
        os.utime(settings.folder / "passes" / name, (0, 0))
    with pytest.raises(OpenMemError):
        redeem_pass(settings, names[0])
    fresh = issue_pass(settings, "@openclaw")
    assert os.listdir(settings.folder / "passes") == [fresh]
