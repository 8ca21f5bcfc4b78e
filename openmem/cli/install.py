"""The verbs that connect OpenMem to a machine, check it, and take it off again."""

import sys
from collections.abc import Callable, Iterable

import click

from openmem.cli.base import Invocation, confirm, verb
from openmem.cli.output import print_json, progress_bar, say
from openmem.errors import OpenMemError
from openmem.host_names import HOST_NAMES
from openmem.install.steps import Finding, Step, guarded, shown

PARTS = ("scheduler", "embedder", *sorted((*HOST_NAMES, "claude-desktop")))
COLOURS = {"ok": "green", "todo": "yellow", "fault": "red"}
YES = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
DRY_RUN = click.option("--dry-run", is_flag=True, help="Show the plan and change nothing.")


@verb("setup")
@YES
@DRY_RUN
@click.option("--only", multiple=True, type=click.Choice(PARTS), help="Set up just this part; may be repeated.")
@click.option("--reduce", multiple=True, type=click.Choice(HOST_NAMES), help="Shrink this host's old transcripts too.")
def setup(run: Invocation, yes: bool, dry_run: bool, only: tuple[str, ...], reduce: tuple[str, ...]) -> int:
    """Connect every agent, schedule the hourly job and index what is already there."""
    from openmem.install.launch import check_starts
    from openmem.install.setup import Setup

    plan = Setup(run.memory, only, reduce)
    steps = plan.steps()
    check_starts(plan.launch)
    extras = [] if yes else list(plan.extras())
    offers = [("extra", f"Only if you choose it: {text}.") for text, _ in extras]
    _show(run, [*plan.terms(), *((step.part, step.plan) for step in steps), *offers], dry_run)
    if dry_run:
        return 0
    if not extras:
        confirm("Go ahead?", yes)
    elif _confirm_with_extras(extras):
        steps = plan.steps()
    findings = [Finding("database", "ok", shown(run.memory.init()))]
    with progress_bar() as plan.progress:
        findings += _carry_out(steps)
    return _report(run, findings)


@verb("doctor")
def doctor(run: Invocation) -> int:
    """Check the hosts, the hourly job, the models and the database. Exits 1 on a fault."""
    from openmem.install.doctor import Doctor

    findings = list(Doctor(run.memory.settings).examine())
    _print(run, findings)
    return _status(findings)


@verb("uninstall")
@YES
@DRY_RUN
def uninstall(run: Invocation, yes: bool, dry_run: bool) -> int:
    """Remove what setup added. Your memories and archives stay."""
    from openmem.install.uninstall import Uninstall

    plan = Uninstall(run.memory.settings)
    steps, kept = plan.steps(), list(plan.what_stays())
    if steps:
        _show(run, [(step.part, step.plan) for step in steps], dry_run)
        if dry_run:
            return 0
        confirm("Go ahead?", yes)
    return _report(run, [*(_carry_out(steps) or [Finding("uninstall", "ok", "Nothing was set up.")]), *kept])


def _show(run: Invocation, plan: list[tuple[str, str]], dry_run: bool) -> None:
    if run.as_json:
        print_json({"part": part, "state": "plan", "text": text} for part, text in plan)
    else:
        say("The plan (a dry run, so nothing changes)" if dry_run else "The plan", bold=True)
        for part, text in plan:
            say(f"  {part:<15} {text}")
        say()


def _confirm_with_extras(extras: list[tuple[str, Callable[[], None]]]) -> bool:
    """Go on only if the person agrees, and return whether they chose among the extras."""
    answers = click.Choice(["y", "yes", "c", "n", "no"], case_sensitive=False)
    try:
        question = "Go ahead? [y]es, [c]hoose extras first, or [N]o"
        answer = click.prompt(question, "n", type=answers, show_choices=False, show_default=False, err=True)[0]
        for text, take in extras if answer == "c" else ():
            if click.confirm(f"{text}?", err=True):
                take()
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo(err=True)
        answer = "n"
    if answer == "n":
        raise OpenMemError("Not confirmed, so nothing was changed. Answer y, or pass --yes.")
    return answer == "c"


def _carry_out(steps: list[Step]) -> list[Finding]:
    return [finding for step in steps for finding in guarded(step.part, step.act)]


def _report(run: Invocation, findings: list[Finding]) -> int:
    for state, heading in (("ok", "Done"), ("todo", "Left for you"), ("fault", "Failed")):
        group = [finding for finding in findings if finding.state == state]
        if group and not run.as_json:
            say(heading, bold=True)
        _print(run, group)
    return _status(findings)


def _print(run: Invocation, findings: Iterable[Finding]) -> None:
    if run.as_json:
        print_json(finding._asdict() for finding in findings)
        return
    for part, state, text in findings:
        click.secho(f"  {state:<6}", fg=COLOURS[state], nl=False)
        say(f"{part:<15} {text}", bold=state == "fault")


def _status(findings: list[Finding]) -> int:
    return int(any(finding.state == "fault" for finding in findings))
