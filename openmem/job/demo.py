"""The real job, run on the bundled sample transcripts in a temporary folder."""

import os
import shutil
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from openmem.host_names import HOST_NAMES
from openmem.job.report import Options, Report
from openmem.job.runner import run_job
from openmem.job.state import Job
from openmem.models import DAY, Memory
from openmem.scope import Scope
from openmem.search.context import render_context
from openmem.settings import Settings
from openmem.storage.memories import ANY
from openmem.storage.store import Store

SAMPLES = Path(__file__).with_name("samples")


class Demo(NamedTuple):
    report: Report
    memories: list[Memory]
    context: str


def run_demo() -> Demo:
    with tempfile.TemporaryDirectory(prefix="openmem-demo-") as name:
        folder = Path(name)
        transcripts = shutil.copytree(SAMPLES, folder / "transcripts", copy_function=shutil.copyfile)
        # Transcripts are read by age, which would otherwise depend on the order of copying.
        for age, path in enumerate(sorted(transcripts.iterdir()), 1):
            os.utime(path, (time.time() - age * DAY,) * 2)
        settings = Settings(
            db=folder / "openmem.db",
            config=folder / "config.toml",
            log_dir=folder,
            sessions_dir=transcripts,
            extractor="builtin",
            embedder="off",
            reduce=HOST_NAMES,
        )
        with closing(Store.open(settings.db, adopt=False)) as store:
            report = run_job(Job(store, settings, Options(force=True)))
            context = render_context(store, settings, Scope(with_all_code=True)).text
            return Demo(report, list(store.memories.find(ANY)), context)
