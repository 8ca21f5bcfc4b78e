"""The step that keeps, in the owner's own words, what new turns hold. It does not wait for idleness."""

from openmem.job.state import Job


def pick(job: Job, session_id: int | None = None, newest: int | None = None) -> None:
    """Pick from every session that has new turns, the newest first; or from just one, or from the `newest` few."""
    sessions = job.store.stretches.unpicked_sessions(job.settings.extract_headless)
    if sessions := [session for session in sessions if session_id in (None, session.id)][:newest]:
        from openmem.job.keeping import keep_from

        keep_from(job, sessions)
