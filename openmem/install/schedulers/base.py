"""What every scheduler offers setup."""

from pathlib import Path
from typing import Protocol

from openmem.install.wiring import Launch

MINUTE = 17
NICENESS = 10
JOB = "compress"


class Scheduler(Protocol):
    NAME: str

    def is_available(self) -> bool: ...

    def files(self, launch: Launch) -> dict[Path, bytes]:
        """Return the files that describe the job."""

    def is_active(self, launch: Launch) -> bool:
        """Whether the scheduler has the job."""

    def activate(self, launch: Launch) -> None:
        """Make the scheduler take up the files, which have just been written."""

    def deactivate(self) -> None:
        """Make the scheduler drop the job, if it has it."""

    def advice(self) -> list[str]: ...

    def old_jobs(self) -> list[str]:
        """Name the jobs that run OpenMem 1.3."""

    def remove_old_job(self, name: str) -> None: ...
