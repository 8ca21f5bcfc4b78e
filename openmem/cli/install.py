"""The verbs that connect OpenMem to a machine, check it, and take it off again."""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from openmem.cli.base import YES, Invocation, NotConfirmed, confirm, verb
from openmem.cli.output import count, print_json, print_memories, progress_bar, say
from openmem.host_names import HOST_NAMES, REDUCIBLE_HOSTS
from openmem.install.steps import Finding, Step, guarded, shown

PARTS = ("scheduler", "embedder", *sorted((*HOST_NAMES, "claude-desktop")))
SHOWN_MEMORIES = 5
COLOURS = {"ok": "green", "todo": "yellow", "fault": "red"}
DRY_RUN = click.option("--dry-run", is_flag=True, help="Show the plan and change nothing.")


@verb("setup")
@YES
@DRY_RUN
@click.option("--only", multiple=True, type=click.Choice(PARTS), help="Set up just this part; may be repeated.")
@click.option(
    "--reduce", multiple=True, type=click.Choice(REDUCIBLE_HOSTS), help="Shrink this host's old transcripts too."
)
def setup(run: Invocation, yes: bool, dry_run: bool, only: tuple[str, ...], reduce: tuple[str, ...]) -> int:
    """Connect every agent, schedule the hourly job and index what is already there."""
    from openmem.install.launch import check_starts
    from openmem.install.setup import Setup

    plan = Setup(run.memory, only, reduce)
    steps = plan.steps()
    check_starts(plan.launch)
    extras = [] if yes else list(plan.extras())
    offers = [("extra", f"Only if you choose it: {text}.") for text, _ in extras]
    agent_offer = None if yes else plan.agent_offer()
    offers += [("extra", "Asked next: whether your agents' own models may write the memories.")] * bool(agent_offer)
    _show(run, [*plan.terms(), *((step.part, step.plan) for step in steps if step.plan), *offers], dry_run)
    if dry_run:
        return 0
    if extras:
        _confirm_with_extras(extras)
    else:
        confirm("Go ahead?", yes)
    if agent_offer and _agrees(f"\n{agent_offer}\nLet them?"):
        plan.choose(extractor="agent")
    findings = [Finding("database", "ok", shown(run.memory.init()))]
    with progress_bar() as plan.progress:
        findings += _carry_out(plan.steps())
    status = _report(run, findings)
    if not (only or run.as_json):
        _welcome(run)
    return status


@verb("doctor")
def doctor(run: Invocation) -> int:
    """Check the hosts, the hourly job, the models and the database. Exits 1 on a fault."""
    from openmem.install.doctor import Doctor

    findings = Doctor(run.memory.settings).examine()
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


def _confirm_with_extras(extras: list[tuple[str, Callable[[], None]]]) -> None:
    """Go on only if the person agrees, perhaps after choosing among the extras."""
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
        raise NotConfirmed("Not confirmed, so nothing was changed. Answer y, or pass --yes.")


def _agrees(question: str) -> bool:
    """Only a yes counts, and a script that has run out of answers says no."""
    try:
        return click.confirm(question, default=None, err=True)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo(err=True)
        return False


def _welcome(run: Invocation) -> None:
    """End with something to see, and something to try."""
    memory = run.memory
    shown_first = [each for each in memory.list(SHOWN_MEMORIES) if not each.is_suggestion]
    if shown_first:
        say(f"\nOpenMem has {count(memory.stats().total_memories, 'memory', 'memories')}, such as", bold=True)
        print_memories(shown_first, names=run.names)
    say("\nTry it", bold=True)
    projects = (work.session.project or "" for work in memory.recent())
    if folder := next(filter(os.path.isdir, projects), None):
        say(f'  Start any agent in {shown(Path(folder))} and ask "Where did we leave off?", or run `openmem recent`.')
    else:
        say('  Tell an agent "Remember that I like short answers", then ask another how you like your answers.')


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
