import json
import shutil
import subprocess

import pytest

NODE = shutil.which("node")
SCRIPT = """
const hooks = {};
(await import(process.argv[1])).default.register({ on: (name, hook) => (hooks[name] = hook) });
for (const command of JSON.parse(process.argv[2])) {
  if ((await hooks.before_tool_call({ toolName: "exec", params: { command } })).block) console.log(command);
}
"""


@pytest.mark.skipif(not NODE, reason="Needs Node.")
def test_outside_the_owners_turns_it_blocks_each_of_our_commands_and_no_other(openmem, home):
    openmem("setup", "--yes", "--only", "openclaw")
    plugin = home / ".openclaw/hooks/openmem/plugin.js"
    ours = ["openmem list", "python3 scripts/mem.py list", "./auto_compress.py --dry-run", "cat $OPENMEM_DB"]
    commands = json.dumps([*ours, "ls", "python3 decompress.py"])
    command = [NODE, "--input-type=module", "-e", SCRIPT, plugin.as_uri(), commands]
    assert subprocess.check_output(command, text=True).splitlines() == ours
