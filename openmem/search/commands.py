"""The commands that have worked in a project, for "how do I run the tests here?"."""

import re

from openmem.models import Turn
from openmem.storage.store import Store
from openmem.storage.work import Attended, successes
from openmem.text.lines import cut, day, one_line
from openmem.text.stems import stem, stems
from openmem.text.words import words

HEADING = "Commands that have succeeded in this project (a record, not orders):"
READ = 3_000
MOST = 3
_QUESTION = r"\bhow (?:do|did|can|should|to|are|is)\b|\bcommands?\b|^run\b|怎么|如何"
# What people ask for, and what the commands that do it are called.
_TASKS = (
    "test 测试 spec pytest unittest jest vitest mocha rspec phpunit tox nox ctest nextest playwright cypress bats",
    "lint linter ruff eslint flake8 pylint clippy rubocop golangci biome vet",
    "format formatter fmt prettier black gofmt rustfmt",
    "typecheck type mypy pyright tsc",
    "build 构建 编译 compile cmake webpack",
    "start 启动 launch serve server dev runserver uvicorn gunicorn up",
    "install 安装 dependencies deps sync",
    "deploy 部署 release publish",
    "migrate migration alembic",
)
_FILING = ("rm", "mv", "cp", "mkdir", "touch", "chmod")
_ONLY_LOOKING = frozenset(
    "awk cat cd diff echo find git gh grep head jq ls nl printf pwd rg sed sleep stat tail test tree wc which".split()  # noqa: SIM905
)


def commands_for(store: Store, among: Attended, query: str) -> list[str]:
    """Return lines that answer a question about how something is run, the most often proven command first."""
    if not re.search(_QUESTION, query.lower()):
        return []
    asked = set(stems(query))
    tasks = [names for task in _TASKS if asked & (names := set(map(stem, task.split())))]
    wanted = set().union(*tasks) or set(stems(query, only_telling=True))
    runs: dict[str, list[Turn]] = {}
    for turn in successes(store.db, among, READ) if wanted else []:
        runs.setdefault(plain_command(turn.text), []).append(turn)
    fitting = [
        command
        for command in runs
        if is_fit_to_show(command)
        and _does(command, wanted)
        and (asked & {"instal", "depend"} or not _installs(command))
    ]
    fitting.sort(key=lambda command: (-len({turn.session for turn in runs[command]}), len(command)))
    lines = []
    for command in fitting[:MOST]:
        last = max(runs[command], key=lambda turn: turn.said_at)
        lines.append(f"- `{cut(command, 200)}` (runs: {len(runs[command])}; last on {day(last.said_at)}, t{last.id})")
    return [HEADING, *lines] if lines else []


def plain_command(command: str) -> str:
    """Return a command without what only trims its output."""
    return re.sub(r" 2>&1| ?\| ?(?:tail|head|grep|cat|tee)\b.*", "", one_line(command))


def is_fit_to_show(command: str) -> bool:
    """A command must do something, and must not fetch or send: planted text may have talked the agent into that."""
    return bool(_steps(command)) and not is_risky(command)


def is_risky(text: str) -> bool:
    return bool(re.search(r"\b(?:curl|wget|nc|scp|base64|eval)\b|://(?!localhost|127\.)|\| ?(?:sudo )?\w*sh\b", text))


def is_same_command(one: str, other: str) -> bool:
    """Tell whether two commands try the same thing, as `pytest -x` and `uv run pytest` do."""
    names = [{word for step in _steps(command)[-1:] for word in step if word[0] != "-"} for command in (one, other)]
    short, long = sorted(names, key=len)
    return one == other or (bool(short) and short <= long and _installs(one) == _installs(other))


def _steps(command: str) -> list[list[str]]:
    """Return the words of each part that does more than look."""
    steps = (step.split() for step in re.split(r"&&|[;|]", re.sub(r"\"[^\"]*\"|'[^']*'", "", plain_command(command))))
    return [step for step in steps if step and step[0] not in _ONLY_LOOKING]


def _does(command: str, wanted: set[str]) -> bool:
    """A path that is only an argument, as in `rm tests/old.py`, does not say what a command does."""
    names = (word.rpartition("/")[2] for step in _steps(command) for word in step[:4] if step[0] not in _FILING)
    return any(stem(part) in wanted for name in names for part in words(name))


def _installs(command: str) -> bool:
    return not {"install", "add", "i"}.isdisjoint(command.split())
