import json

import pytest

ASK = {"openmem_memory_delete": "ask", "openmem_memory_exclude": "ask"}


@pytest.mark.parametrize(
    ("theirs", "then"),
    [({}, ASK), ("allow", "allow"), ({"openmem_memory_delete": "deny"}, ASK | {"openmem_memory_delete": "deny"})],
)
def test_it_asks_before_deleting_unless_the_person_has_a_rule(openmem, write, theirs, then):
    config = write(".config/opencode/opencode.json", {"permission": theirs})
    openmem("setup", "--yes", "--only", "opencode")
    assert json.loads(config.read_text())["permission"] == then
    openmem("uninstall", "--yes")
    assert json.loads(config.read_text()) == {"permission": theirs}
