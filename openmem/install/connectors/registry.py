"""The hosts that setup can connect."""

from openmem.install.connectors import claude_code as claude_code
from openmem.install.connectors import claude_desktop as claude_desktop
from openmem.install.connectors import codex as codex
from openmem.install.connectors import gemini_cli as gemini_cli
from openmem.install.connectors import openclaw as openclaw
from openmem.install.wiring import Connector

CONNECTORS: tuple[Connector, ...] = (openclaw, claude_code, claude_desktop, codex, gemini_cli)
FOLDER_VARIABLES = (
    "OPENCLAW_HOME",
    "OPENCLAW_STATE_DIR",
    "OPENCLAW_CONFIG_PATH",
    "OPENCLAW_WORKSPACE_DIR",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
)
