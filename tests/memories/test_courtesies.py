import pytest

from openmem.inference.encoder import is_available
from openmem.inference.judge import SURE, Pair
from openmem.memories.comparing import judge

pytestmark = pytest.mark.skipif(not is_available(), reason="needs ONNX Runtime")


@pytest.mark.parametrize("courtesy", ["No worries, ", "no problem! ", "No, thanks. "])
def test_a_polite_no_denies_nothing_and_hides_no_change(courtesy):
    said = ("walnuts are on offer", "turns out I'm not allergic to walnuts after all")
    remark, change = judge([Pair("I'm allergic to walnuts", courtesy + later) for later in said])

    assert [remark, change] == judge([Pair("I'm allergic to walnuts", later) for later in said])
    assert remark.outdated < SURE < change.outdated
