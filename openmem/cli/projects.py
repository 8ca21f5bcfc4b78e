"""`openmem projects`."""

import click

from openmem.cli.base import YES, Group, Invocation, complete_project, confirm, is_interactive, shared_options, verb
from openmem.cli.forgetting import DRY_RUN, forget_after_preview
from openmem.cli.output import count, holdings, print_json
from openmem.text.lines import one_line


@click.group("projects", cls=Group, invoke_without_command=True)
@shared_options
@click.pass_context
def projects(context: click.Context) -> None:
    """List the projects with their folders, join two, or forget one."""
    if not context.invoked_subcommand:
        context.invoke(list_)


@verb("list", projects)
def list_(run: Invocation) -> None:
    """List the projects, as `openmem projects` does."""
    found = run.memory.projects.all()
    width = max((len(project.name) for project in found), default=0)
    for project in found:
        held = f"{count(project.memories, 'memory', 'memories'):>14} {count(project.sessions, 'session'):>14}"
        where = f"{project.key} is gone" if project.is_missing else ", ".join(project.folders)
        line = f"{one_line(project.name):<{width}} {held}  {one_line(where)}"
        run.report(project._asdict() | {"is_missing": project.is_missing}, line.rstrip())
    if any(project.is_missing for project in found):
        run.hint("If a project has moved, `openmem projects merge OLD NEW` joins it to its new folder.")
    if not found:
        run.hint("No projects yet. A repository becomes one when an agent works in it.")


@verb("merge", projects)
@click.argument("source", metavar="FROM", shell_complete=complete_project)
@click.argument("target", metavar="TO", shell_complete=complete_project)
@YES
def merge(run: Invocation, source: str, target: str, yes: bool) -> None:
    """Move all of one project into another. TO may also be a folder, or a new name."""
    moved = holdings(run.project(source))
    run.warn_if_unknown(target)
    confirm(f"Move {moved} into {target}? This cannot be undone.", yes or not is_interactive())
    merged = run.memory.projects.merge(source, target)
    run.report(merged._asdict(), f"Moved {moved} into {merged.name}.")


@verb("forget", projects)
@click.argument("name", metavar="PROJECT", shell_complete=complete_project)
@YES
@DRY_RUN
def forget(run: Invocation, name: str, yes: bool, dry_run: bool) -> None:
    """Remove a project's memories, conversations and archives for good."""
    key = run.project(name).key
    forgotten = forget_after_preview(run, yes, dry_run, project=key)
    if run.as_json:
        gone = {"deleted": [m.id for m in forgotten.memories], "sessions": [s.name for s in forgotten.sessions]}
        print_json([{"key": key, **gone, "still_in": forgotten.still_in, "dry_run": dry_run}])
