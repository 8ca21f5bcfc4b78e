"""The memory that agents keep for themselves, in Markdown files."""

from contextlib import suppress
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.hosts.claude_code import paths as claude_paths
from openmem.hosts.openclaw import paths as openclaw_paths
from openmem.memories.validation import MAX_LABEL_CHARS
from openmem.settings import Settings
from openmem.storage.projects import Projects
from openmem.transfer import claude_notes, openclaw_notes
from openmem.transfer.notes import Note, Origin


def find_importable() -> list[Path]:
    """Return the OpenClaw workspaces and Claude Code memory folders that hold notes."""
    workspaces = []
    with suppress(OpenMemError):  # Without its config, nothing tells whose notes they are.
        workspaces = [
            path for path in openclaw_notes.workspaces(openclaw_paths.root()) if openclaw_notes.files_in(path)
        ]
    folders = claude_notes.folders_at(claude_paths.root() / "projects")
    return [*sorted(workspaces), *sorted(folder for folder in folders if any(folder.glob("*.md")))]


def native_notes(path: Path, settings: Settings, projects: Projects) -> list[Note] | None:
    """Return the notes at this path, or None if it is no agent's own memory."""
    if folders := claude_notes.folders_at(path):
        return [note for folder in folders for note in claude_notes.read_folder(folder, path, settings, projects)]
    if workspace := openclaw_notes.workspace_of(path):
        return list(openclaw_notes.read_workspace(workspace, path))
    if (path / "openclaw.json").exists() or openclaw_notes.files_in(path / "workspace"):
        return [note for each in openclaw_notes.workspaces(path) for note in openclaw_notes.read_workspace(each, each)]
    return None


def origin_of(path: Path) -> Origin:
    """Any other file in an OpenClaw workspace is that agent's work too."""
    for folder in path.resolve().parents:
        if openclaw_notes.files_in(folder) and openclaw_notes.agent_of(folder):
            return openclaw_notes.origin_in(folder, path, path.name[: MAX_LABEL_CHARS - 6])
    return Origin(path, f"import:{path.name}"[:MAX_LABEL_CHARS])
