"""Settings: a flag beats an OPENMEM_* variable, which beats config.toml, which beats the default."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from openmem.errors import OpenMemError
from openmem.host_names import REDUCIBLE_HOSTS

EXTRACTORS = ("auto", "agent", "ollama", "openclaw", "builtin", "heuristic")


class Settings(NamedTuple):
    db: Path
    config: Path
    sessions_dir: Path | None = None
    log_dir: Path | None = None
    bootstrap_limit: int = 12
    compress_inactivity: float = 2
    once_a_day: bool = False
    extractor: str = "auto"
    model: str | None = None
    model_minutes: float = 20
    agent_calls_a_day: int = 40
    ollama_host: str | None = None
    embedder: str = "auto"
    owners: tuple[str, ...] = ()
    exclude: tuple[Path, ...] = ()
    extract_headless: bool = False
    reduce: tuple[str, ...] = ("openclaw",)
    keep_conversations: bool = True
    prompt_recall: bool = True
    nudge: bool = True
    end_of_turn: bool = True

    @property
    def folder(self) -> Path:
        """Where the archive, the cache and the backups sit."""
        return self.db.parent

    @property
    def cache_file(self) -> Path:
        return self.folder / "openmem-cache.json"

    @property
    def log_file(self) -> Path:
        import platformdirs

        return (self.log_dir or platformdirs.user_log_path("openmem")) / "openmem.log"

    def excludes(self, folder: str) -> bool:
        """Whether the person has opted out for this folder, or for the repository of which it is a worktree."""
        if not self.exclude:
            return False
        from openmem.exclusions import is_excluded

        return is_excluded(folder, self.exclude)

    def excludes_project(self, key: str | None) -> bool:
        return key is not None and os.path.isabs(key) and self.excludes(key)


def _text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | Path):
        raise ValueError
    return str(value).strip()


def _path(value: Any) -> Path:
    return Path(os.path.abspath(os.path.expanduser(_text(value))))


def folder_pattern(value: Any) -> Path:
    text = os.path.expanduser(os.path.expandvars(_text(value)))
    if not text or text.startswith("$") or "${" in text:
        raise ValueError
    # A bare name means a folder of that name anywhere, since the job and the hooks run in different folders.
    return _path(text) if text.startswith(("/", "./", "../")) or text in (".", "..") else Path("/**", text)


def _amount(value: Any) -> float:
    if isinstance(value, bool) or not 0 <= float(value) < 1e6:
        raise ValueError
    return float(value)


def _switch(value: Any) -> bool:
    return ("false", "true", "off", "on", "no", "yes", "0", "1").index(str(value).strip().lower()) % 2 == 1


def _one_of(*names: str) -> Callable[[Any], str]:
    return lambda value: names[names.index(_text(value).lower())]


def _embedder(value: Any) -> str:
    model = _text(value).removeprefix("ollama:")
    return f"ollama:{model}" if model and model != _text(value) else _one_of("auto", "off")(value)


def _many(parse: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    def parse_all(value: Any) -> tuple[Any, ...]:
        return tuple(
            parse(item) for item in (value if isinstance(value, list | tuple) else _text(value).split(",")) if item
        )

    return parse_all


_SWITCH = (_switch, "true or false")
_COUNT = (lambda value: int(_amount(int(_text(value)))), "a whole number, 0 or more")
_FORMS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "db": (_path, "a path"),
    "sessions_dir": (_path, "a path"),
    "log_dir": (_path, "a path"),
    "bootstrap_limit": _COUNT,
    "compress_inactivity": (_amount, "a number of hours, 0 or more"),
    "once_a_day": _SWITCH,
    "extractor": (_one_of(*EXTRACTORS), f"one of {', '.join(EXTRACTORS)}"),
    "model": (_text, "a model's name"),
    "model_minutes": (_amount, "a number of minutes, 0 or more"),
    "agent_calls_a_day": _COUNT,
    "ollama_host": (_text, "an address such as gpu-box:11434"),
    "embedder": (_embedder, "auto, off or ollama:MODEL"),
    "owners": (_many(_text), 'a list of senders, such as ["telegram:1001"]'),
    "exclude": (_many(folder_pattern), "a list of folders or patterns, with only variables that are set"),
    "extract_headless": _SWITCH,
    "reduce": (_many(_one_of(*REDUCIBLE_HOSTS)), f"a list of hosts out of {', '.join(REDUCIBLE_HOSTS)}"),
    "keep_conversations": _SWITCH,
    "prompt_recall": _SWITCH,
    "nudge": _SWITCH,
    "end_of_turn": _SWITCH,
}
VARIABLES = {name: f"OPENMEM_{name.upper()}" for name in _FORMS}


def config_file() -> Path:
    return _path(os.environ.get("OPENMEM_CONFIG") or _user_folder("config") / "config.toml")


def load_settings(**flags: Any) -> Settings:
    config = config_file()
    values: dict[str, Any] = {}
    for name, value, where in given_settings(config, flags):
        parsed = parse_setting(name, value, where)
        # Exclusions add up, so that a variable cannot switch off those of the file.
        values[name] = tuple(dict.fromkeys((*values.get(name, ()), *parsed))) if name == "exclude" else parsed
    return Settings(db=values.pop("db", None) or _user_folder("data") / "openmem.db", config=config, **values)


def given_settings(config: Path, flags: dict[str, Any]) -> list[tuple[str, Any, str]]:
    """Return each name with its value and where that comes from, the weakest first."""
    return [
        *((name, value, f"`{name}` in {config}") for name, value in read_config(config).items()),
        *((name, os.environ[variable], variable) for name, variable in VARIABLES.items() if os.environ.get(variable)),
        *((name, value, name) for name, value in flags.items() if value is not None),
    ]


def parse_setting(name: str, value: Any, where: str) -> Any:
    if name not in _FORMS:
        raise OpenMemError(f"{where} is not a setting; the settings are {', '.join(_FORMS)}.")
    parse, form = _FORMS[name]
    try:
        return parse(value)
    except (TypeError, ValueError):
        raise OpenMemError(f"{where} is {value!r}; make it {form}.") from None


def _user_folder(kind: str) -> Path:
    import platformdirs

    return platformdirs.user_data_path("openmem") if kind == "data" else platformdirs.user_config_path("openmem")


def read_config(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    import tomllib

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise OpenMemError(f"Cannot read {path}: {error}. Correct it, and save it as UTF-8 TOML.") from None
