"""The hosts that setup can connect. Each has a module of its name in this folder."""

from importlib import import_module
from typing import cast

from openmem.host_names import HOST_NAMES
from openmem.install.wiring import Connector

CONNECTORS = tuple(
    cast(Connector, import_module(f"{__package__}.{name.replace('-', '_')}"))
    for name in (*HOST_NAMES, "claude-desktop")
)
