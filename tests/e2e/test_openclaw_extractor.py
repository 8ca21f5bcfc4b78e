import sys

import pytest

from tests.e2e.openclaw import OpenClaw
from tests.e2e.sandbox import Sandbox

pytestmark = pytest.mark.e2e

EXTRACT = """
from openmem.extraction.choose import choose_model
from openmem.models import Turn
from openmem.extraction.base import Dialogue
from openmem.settings import load_settings

choose_model(load_settings(extractor="openclaw")).read(Dialogue([Turn("owner", "I live in Tartu", 0)], []))
"""


def test_a_real_openclaw_carries_the_stretch_to_its_model_and_prose_back_is_a_failure(tmp_path):
    with Sandbox(tmp_path) as box:
        OpenClaw(box)
        done = box.run(sys.executable, "-c", EXTRACT, check=False)
        assert "I live in Tartu" in str(box.recorded())
        assert "OpenClaw's model did not answer in JSON" in done.stderr
