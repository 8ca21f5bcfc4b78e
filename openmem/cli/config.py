"""`openmem config`."""

import json

import click

from openmem.cli.base import Group, Invocation, completing, did_you_mean, shared_options, verb
from openmem.cli.output import say
from openmem.config import Config
from openmem.errors import OpenMemError
from openmem.settings import VARIABLES, Settings, config_file


class ConfigGroup(Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """As with git, `config NAME` shows a setting and `config NAME VALUE` sets it."""
        if args[0] not in self.commands:
            name, is_pair, value = args[0].partition("=")
            args = [name, *[value] * bool(is_pair), *args[1:]]
            args.insert(0, "set" if args[1:] and not args[1].startswith("--") else "get")
        return super().resolve_command(ctx, args)


name_argument = click.argument("name", shell_complete=completing(VARIABLES))


@click.group("config", cls=ConfigGroup, invoke_without_command=True)
@shared_options
@click.pass_context
def config(context: click.Context) -> None:
    """Show the settings in force and where each comes from, or change one."""
    if not context.invoked_subcommand:
        context.invoke(list_)


@verb("list", config)
def list_(run: Invocation) -> None:
    """Show every setting, as `openmem config` does."""
    for setting in run.memory.config.show():
        run.report(setting._asdict(), f"{setting.name:<21}{_written(setting.value) or '-':<20}  ({setting.origin})")
    run.hint(f"`openmem config set NAME VALUE` saves one in {run.memory.settings.config}.")


@verb("get", config)
@name_argument
def get(run: Invocation, name: str) -> None:
    """Print one setting's value."""
    name = _known(name)
    setting = next(setting for setting in run.memory.config.show() if setting.name == name)
    run.report(setting._asdict(), _written(setting.value))


@verb("set", config)
@name_argument
@click.argument("values", metavar="VALUE...", nargs=-1, required=True)
def set_(run: Invocation, name: str, values: tuple[str, ...]) -> None:
    """Save a setting in config.toml. A list takes several values."""
    _save(run, _known(name), values[0] if len(values) == 1 else list(values))


@verb("unset", config)
@name_argument
def unset(run: Invocation, name: str) -> None:
    """Take a setting out of config.toml, so that its default holds."""
    _save(run, _plain(name) if _plain(name) in VARIABLES else name, None)


def _save(run: Invocation, name: str, value: str | list[str] | None) -> None:
    # The settings are not loaded first, since this is how a wrong one is mended.
    file = config_file()
    Config(Settings(db=file, config=file)).set(name, value)
    try:
        settings = run.memory.config.show()
    except OpenMemError as error:
        raise OpenMemError(f"That was saved, but {error}") from None
    for setting in (setting for setting in settings if setting.name == _plain(name)):
        run.report(setting._asdict(), f"{setting.name} is {_written(setting.value) or 'not set'} ({setting.origin}).")
        if setting.origin not in (str(file), "default"):
            say(f"{file} was changed, but {setting.origin} comes first.", err=True, fg="yellow")


def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "_").removeprefix("openmem_")


def _known(name: str) -> str:
    if _plain(name) not in VARIABLES:
        raise OpenMemError(
            f"There is no setting {name!r}.{did_you_mean(_plain(name), VARIABLES)} `openmem config` lists them."
        )
    return _plain(name)


def _written(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
