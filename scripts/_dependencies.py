"""Leaves ONNX Runtime out where it has no wheel for a reason that no marker in pyproject.toml can express."""

import os
import platform
import sys
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


def can_have_onnx() -> bool:
    if os.environ.get("OPENMEM_WITHOUT_ONNX"):
        return False
    if macos := platform.mac_ver()[0]:
        return int(macos.split(".")[0]) >= (14 if sys.version_info >= (3, 14) else 13)
    return platform.libc_ver()[0] == "glibc"


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["dependencies"] = self.config["dependencies"] + [self.config["onnx"]] * can_have_onnx()
