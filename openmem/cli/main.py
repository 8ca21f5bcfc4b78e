"""The `openmem` command. A verb's module is imported only when the verb is used."""

import sqlite3
import sys
from importlib import import_module
from typing import Any, ClassVar, NoReturn

import click

from openmem import __version__
from openmem.cli.base import Group, Invocation, shared_options
from openmem.errors import OpenMemError

VERBS = {
    "finding": ("search", "recall", "list", "get", "recent", "context", "stats"),
    "writing": ("init", "add", "update"),
    "forgetting": ("delete",),
    "projects": ("projects",),
    "opting_out": ("exclude", "pause", "resume"),
    "config": ("config",),
    "job": ("compress", "recover"),
    "sessions": ("sessions",),
    "install": ("setup", "doctor", "uninstall"),
    "sharing": ("export", "import", "space", "share", "sync"),
    "serving": ("ui", "mcp", "hook"),
}


class Verbs(Group):
    HABITS: ClassVar[dict[str, str]] = {
        "ls": "list", "rm": "delete", "remove": "delete", "forget": "delete", "show": "get", "find": "search",
        "remember": "add", "edit": "update", "pin": "update", "status": "doctor", "review": "ui", "web": "ui",
        "settings": "config", "ignore": "exclude", "unpause": "resume", "install": "setup",
    }  # fmt: skip

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [verb for verbs in VERBS.values() for verb in verbs]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        for module, verbs in VERBS.items():
            if name in verbs:
                found = vars(import_module(f"openmem.cli.{module}")).values()
                return next(item for item in found if isinstance(item, click.Command) and item.name == name)
        return None


@click.group(cls=Verbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="OpenMem %(version)s")
@shared_options
def openmem() -> None:
    """A small, true, private memory that all of your AI agents share."""


def main(arguments: list[str]) -> None:
    invocation = Invocation()
    if arguments[:1] in ([], ["help"]):
        arguments = [*arguments[1:], "--help"]
    try:
        status = _run(arguments, invocation)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 0
    except click.UsageError as error:
        message = error.format_message().rstrip(".")
        message += "" if message.endswith(("?", "?)")) else "."
        _fail(f"{message} See `{error.ctx.command_path if error.ctx else 'openmem'} --help`.")
    except click.Abort:
        _fail("Stopped.", status=130)
    except (OpenMemError, click.ClickException) as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error}. Check the path, its permissions and the free space.")
    finally:
        invocation.close()
    sys.exit(status)


def _run(arguments: list[str], invocation: Invocation) -> Any:
    try:
        return openmem.main(arguments, "openmem", standalone_mode=False, obj=invocation)
    except sqlite3.Error:
        with invocation.memory.explaining():  # Which database is meant is known only once the flags are read.
            raise


def _fail(message: str, status: int = 1) -> NoReturn:
    click.echo(click.style("Error: ", fg="red") + " ".join(message.split()), err=True)
    sys.exit(status)
