"""pi's entries."""

import os
from pathlib import Path

from openmem.hosts.entries import EntryParser, Line, Message
from openmem.hosts.parsing import Kind
from openmem.hosts.pi.paths import root
from openmem.hosts.state import State
from openmem.hosts.templates import Template, templates_in
from openmem.settings import Settings

HEADLESS = "openmem-headless"  # pi does not record `-p`, so our extension adds a custom entry of this type.


class PiParser(EntryParser):
    """Its marks: asked, once there was a prompt; headless, from our extension's entry until the prompt after it."""

    shell_tools = ("bash", "powershell")
    edit_tools = ("edit", "write")

    def __init__(self, path: str, settings: Settings, state: State) -> None:
        super().__init__(path, settings, state)
        self.name = os.path.basename(path).removesuffix(".jsonl").rpartition("_")[2]

    def saved_prompts(self) -> list[Template]:
        return templates_in([root() / "prompts", Path(self.state.folder or root(), ".pi/prompts")])

    def take(self, line: Line) -> Kind:
        if line.custom_type == HEADLESS:
            self.state.marks.add("headless")
        return super().take(line)

    def prompt(self, line: Line, message: Message, text: str) -> None:
        state = self.state
        self.skip_if_driven(text)
        if line.parent_id is None and "asked" in state.marks:
            self.branches.keep_up_to(None)  # The very first prompt was edited.
        state.is_headless = "headless" in state.marks and (state.is_headless or "asked" not in state.marks)
        state.marks = state.marks - {"headless"} | {"asked"}
        self.branches.ask(line.id or "", line.parent_id, line.id or object())
        self.say("owner", self.typed(text), line.timestamp or message.timestamp, line.id or "")
