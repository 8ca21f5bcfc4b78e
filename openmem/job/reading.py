"""The step that finds which transcripts have changed, and has them read."""

import os

from openmem.files import modified_at
from openmem.hosts.base import Transcript
from openmem.hosts.registry import find_session, find_sources
from openmem.job.state import Job
from openmem.models import DAY


def read(job: Job) -> None:
    """Store the new turns of every transcript."""
    versions = _list(job)
    for source in job.store.sources.waiting():
        # One that another run found, in a folder that it was pointed to, waits on.
        is_gone = not os.path.exists(source.path) or any(path == source.path for path, _ in job.transcripts)
        if (source.path, source.part) not in job.transcripts and is_gone:
            job.store.sources.remove(source)
    _take_in(job, _changed(job, versions))
    job.store.projects.follow()
    job.report.waiting = job.store.sources.waiting()


def catch_up(job: Job) -> None:
    """Store the last day's new turns, of the hosts that the job reads already."""
    if job.settings.sessions_dir and not job.settings.sessions_dir.exists():
        return
    versions = _list(job)
    hosts = {transcript.host for key, transcript in job.transcripts.items() if key in versions}
    _take_in(
        job, [new for new in _changed(job, versions) if new.host in hosts and modified_at(new.path) > job.now - DAY]
    )


def read_session(job: Job, host: str, path: str | None, name: str | None) -> set[int]:
    """Store the new turns of the session that a host's hook names, and return the ids of what was read."""
    return _take_in(job, find_session(host, job.settings, path, name))


def forget_deleted(job: Job) -> None:
    """Forget the sessions that the person deleted in their host."""
    sources = filter(None, (job.store.sources.get(each.path, each.part) for each in job.deleted_transcripts))
    sessions = [
        session
        for session_id in {source.session for source in sources if source.session}
        for session in job.store.sessions.remembered(session_id)
        if not any((other.path, other.part) in job.transcripts for other in job.store.sources.of_session(session_id))
    ]
    if sessions:
        from openmem.job.forgetting import Doomed, forget_within_run

        forget_within_run(job, Doomed(sessions=sessions))


def _list(job: Job) -> dict[tuple[str, str], str]:
    """Find the transcripts, and return the versions that were read."""
    found = list(find_sources(job.settings))
    job.transcripts = {(each.path, each.part): each for each in found if not each.is_deleted}
    job.deleted_transcripts = [each for each in found if each.is_deleted]
    return job.store.sources.versions()


def _changed(job: Job, versions: dict[tuple[str, str], str]) -> list[Transcript]:
    return [transcript for key, transcript in job.transcripts.items() if versions.get(key) != transcript.version]


def _take_in(job: Job, transcripts: list[Transcript]) -> set[int]:
    if not transcripts:
        return set()
    from openmem.job.intake import Intake

    intake = Intake(job.writer, job.report)
    intake.read_all(transcripts, job.progress)
    return intake.sessions
