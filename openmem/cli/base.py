"""What all verbs share: `--db`, `--json`, the filters, and the memory that they work on."""

import os
import sqlite3
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import click

from openmem.api import OpenMem
from openmem.cli.output import print_json, say
from openmem.errors import NotFound, OpenMemError
from openmem.host_names import HOST_NAMES
from openmem.models import CATEGORIES
from openmem.scope import GLOBAL
from openmem.settings import load_settings

if TYPE_CHECKING:
    from openmem.api import Project

Function = TypeVar("Function", bound=Callable[..., Any])
YES = click.option("--yes", "-y", is_flag=True, help="Do not ask.")


class NotConfirmed(OpenMemError):
    pass


class Invocation:
    def __init__(self) -> None:
        self.flags: dict[str, Any] = {}

    @property
    def as_json(self) -> bool:
        return bool(self.flags.get("json"))

    @cached_property
    def memory(self) -> OpenMem:
        return OpenMem(settings=load_settings(db=self.flags.get("db"), sessions_dir=self.flags.get("sessions_dir")))

    @cached_property
    def names(self) -> dict[str, str]:
        """Each project's key, with a name that no other has."""
        return self.memory.projects.names()

    def report(self, record: dict[str, Any], line: str) -> None:
        print_json([record]) if self.as_json else say(line)

    def hint(self, text: str) -> None:
        if not self.as_json:
            say(text, err=True, dim=True)

    def project(self, name: str) -> "Project":
        try:
            return self.memory.projects.named(name)
        except NotFound:
            raise NotFound(self._no_such(name)) from None

    def warn_if_unknown(self, project: str | None, only_if_near: bool = False) -> bool:
        """Say so if a project's name may be mistyped. A script may well ask about a new one, so it is no error."""
        keys = scope.projects if project and (scope := self.memory.where(project).scope) else ()
        if not (project and keys) or any(key in self.names or os.path.isdir(key or "") for key in keys):
            return False
        if not only_if_near or did_you_mean(project, self.names.values()):
            say(self._no_such(project), err=True, fg="yellow")
        return True

    def _no_such(self, project: str) -> str:
        guess = did_you_mean(project, [*self.names.values(), GLOBAL])
        return f"There is no project {project!r}.{guess} `openmem projects` lists them."

    def close(self) -> None:
        if "memory" in vars(self):
            self.memory.close()


class Group(click.Group):
    HABITS: ClassVar[dict[str, str]] = {"ls": "list", "rm": "forget", "delete": "forget"}  # What other tools call it.

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        known, typed = self.list_commands(ctx), args[0]
        if typed not in known and not typed.startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"There is no command {typed!r}.{did_you_mean(self.HABITS.get(typed, typed), known)}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Wrap each command's first sentence, where click would cut it short."""
        commands = filter(None, (self.get_command(ctx, name) for name in self.list_commands(ctx)))
        with formatter.section("Commands"):
            formatter.write_dl([(str(command.name), command.get_short_help_str(200)) for command in commands])


class FreeTextCommand(click.Command):
    """Its text may start with a dash, so `-h` asks for help only as a word of its own."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.ignore_unknown_options, ctx.help_option_names = True, ["--help"]
        end = args.index("--") if "--" in args else len(args)
        return super().parse_args(ctx, ["--help"] if "-h" in args[:end] else args)


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Return a sentence, after a space, that names the nearest of the known words; or nothing if none is near."""
    from difflib import get_close_matches

    by_letters = {name.lower(): name for name in known}
    typed = typed.lower()[:200]
    near = get_close_matches(typed, by_letters, 1, 0.7) or [name for name in by_letters if typed and typed in name]
    return f" Did you mean `{by_letters[near[0]]}`?" if near else ""


def completing(words: Iterable[str]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    return lambda context, option, typed: [word for word in words if word.startswith(typed)]


def complete_project(context: click.Context, option: click.Parameter, typed: str) -> list[str]:
    run = context.ensure_object(Invocation)
    with suppress(OpenMemError, sqlite3.Error):  # An error would land in the middle of the line being typed.
        if run.memory.settings.db.exists():
            return completing([*sorted(run.names.values()), GLOBAL])(context, option, typed)
    return []


def _flag(name: str, **details: Any) -> Callable[[Function], Function]:
    """An option that goes to the `Invocation`, and so works before or after the verb."""

    def note(context: click.Context, option: click.Parameter, value: Any) -> None:
        if value == "":
            raise click.UsageError(f"{name} is empty; give a path")
        if value:
            context.ensure_object(Invocation).flags[str(option.name)] = value

    return click.option(name, expose_value=False, callback=note, **details)


def shared_options(function: Function) -> Function:
    function = _flag("--json", is_flag=True, help="Print one JSON object a line.")(function)
    return _flag("--db", metavar="PATH", help="Use this database.")(function)


def sessions_dir_option(function: Function) -> Function:
    return _flag("--sessions-dir", metavar="DIR", help="Read transcripts from this folder only.")(function)


def verb(name: str, group: click.Group | None = None, free_text: bool = False) -> Callable[[Any], click.Command]:
    """Declare a command whose function takes the `Invocation` first. Its `free_text` may start with a dash."""
    declare = (group.command if group else click.command)(name, cls=FreeTextCommand if free_text else click.Command)
    return lambda function: declare(shared_options(click.pass_obj(function)))


def project_option(text: str, **details: Any) -> Callable[[Function], Function]:
    return click.option("--project", metavar="PROJECT", help=text, shell_complete=complete_project, **details)


def category_option(**details: Any) -> Callable[[Function], Function]:
    text = f"One of {', '.join(CATEGORIES)}."
    return click.option("--category", metavar="NAME", help=text, shell_complete=completing(CATEGORIES), **details)


def session_filter_options(function: Function) -> Function:
    function = click.option("--until", metavar="WHEN", help="Only what was said up to then.")(function)
    since = 'Only what was said since then: "yesterday", "3 weeks ago", 2026-03-01.'
    function = click.option("--since", metavar="WHEN", help=since)(function)
    hosts = f"Only what was said to one of {', '.join(HOST_NAMES)}."
    return click.option("--host", metavar="HOST", help=hosts, shell_complete=completing(HOST_NAMES))(function)


def filter_options(function: Function) -> Function:
    function = click.option("--tag", metavar="TAG", help="Only memories with this tag.")(
        session_filter_options(function)
    )
    return project_option('Only this project: a folder, a name, or "global".')(category_option()(function))


def query_from(words: tuple[str, ...]) -> str:
    if len(words) > 1 and (mistyped := next((word for word in words if word.startswith("--")), None)):
        raise click.UsageError(f"No such option {mistyped}; to search for it, put the query in quotes")
    return " ".join(words)


def is_interactive() -> bool:
    """Whether a person is there to ask. A script that reads the output has no one, even if started in a terminal."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def confirm(question: str, yes: bool) -> None:
    """Go on only if the person agrees."""
    try:
        if yes or click.confirm(question, err=True):
            return
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo(err=True)
    raise NotConfirmed("Not confirmed, so nothing was changed. Answer y, or pass --yes.")
