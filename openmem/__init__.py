"""A small, true, private memory that all of your AI agents share."""

from typing import TYPE_CHECKING, Any

from openmem.errors import OpenMemError

if TYPE_CHECKING:
    from openmem.api import OpenMem

__all__ = ["OpenMem", "OpenMemError"]
__version__ = "2.1.0"


def __getattr__(name: str) -> Any:
    # Hooks import this package on every prompt and must not pay for the whole API.
    if name == "OpenMem":
        from openmem.api import OpenMem

        return OpenMem
    raise AttributeError(name)
