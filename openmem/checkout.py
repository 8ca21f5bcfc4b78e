"""Which repository or project folder holds a folder.

Reading git's own small files takes microseconds, where running git would double a hook's time.
"""

import os
from typing import NamedTuple

# What shows the root of a project without git, or of one package in a repository.
_ROOT_FILES = frozenset(
    """.hg .jj .svn AGENTS.md CLAUDE.md GEMINI.md Cargo.toml Gemfile Package.swift build.gradle build.gradle.kts
    composer.json deno.json go.mod mix.exs package.json pom.xml pubspec.yaml pyproject.toml requirements.txt
    setup.py""".split()  # noqa: SIM905
)


class Checkout(NamedTuple):
    folder: str  # The top of the clone, worktree or project folder.
    root: str  # The main worktree.
    git_dir: str | None = None  # The repository's, which its worktrees share.
    package: str | None = None  # Where in it the work is done, if not at the top.


def home_folder() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def upwards(folder: str) -> list[str]:
    """Return the folder and its parents, short of those that are no project: the home, the root and /tmp."""
    folders, ends = [], (home_folder(), "/", os.path.realpath("/tmp"))
    while folder not in ends:
        folders.append(folder)
        folder = os.path.dirname(folder)
    return folders


def checkout_of(folder: str) -> Checkout | None:
    """Return the repository that holds `folder`, else the nearest project root, else the folder itself."""
    folders = upwards(os.path.realpath(folder))
    for depth, top in enumerate(folders):
        git_dir = _git_dir(top)
        if git_dir and not _is_submodule(top, git_dir):
            package = next(filter(_is_root, folders[:depth]), folders[0])
            root = git_dir.removesuffix("/.git") if _is_linked(top) else top
            return Checkout(top, root, git_dir, os.path.relpath(package, top) if depth else None)
    nearest = next(filter(_is_root, folders), folders[0]) if folders else None
    return Checkout(nearest, nearest) if nearest else None


def remote_of(git_dir: str) -> str | None:
    """Return where the repository is hosted, as in `github.com/acme/api`."""
    urls, section = {}, ""
    for line in map(str.strip, _read(git_dir, "config").splitlines()):
        name, _, value = line.partition("=")
        if line.startswith("["):
            section = line
        elif section.startswith("[remote ") and name.strip() == "url":
            urls[section] = value.strip()
    return hosted_name(urls.get('[remote "origin"]') or next(iter(urls.values()), ""))


def hosted_name(url: str) -> str | None:
    """Return one name for all of a repository's URLs, without any login; None for a local path."""
    scheme, has_scheme, rest = url.partition("://")
    host, _, path = rest.partition("/") if has_scheme else url.partition(":")
    if scheme == "file" or "/" in host or not path.strip("/"):
        return None
    return f"{host.rpartition('@')[2].partition(':')[0]}/{path.strip('/').removesuffix('.git')}".lower()


def first_commit(git_dir: str) -> str | None:
    import subprocess

    command = ["git", "--git-dir", git_dir, "rev-list", "--max-parents=0", "--first-parent", "HEAD"]
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=10).stdout.strip() or None
    except (OSError, subprocess.TimeoutExpired):
        return None


def parent_of_removed_worktree(folder: str, branch: str | None) -> str | None:
    """Return the repository beside a folder that is gone, if git's files show that it was one of its worktrees."""
    parent, name = os.path.split(folder)
    siblings = [os.path.join(parent, sibling) for sibling in _list(parent)]
    found = [each for each in siblings if _lists_worktree(each, folder) or _gave_branch(each, name, branch)]
    return found[0] if len(found) == 1 else None


def _lists_worktree(repository: str, folder: str) -> bool:
    worktrees = os.path.join(repository, ".git/worktrees")
    return any(_read(worktrees, name, "gitdir") == f"{folder}/.git" for name in _list(worktrees))


def _gave_branch(repository: str, worktree: str, branch: str | None) -> bool:
    """Whether the repository has had this branch, and the worktree is named after one of the two."""
    if not branch or branch in ("HEAD", "main", "master", "develop", "dev", "trunk"):
        return False
    if not (worktree.startswith(os.path.basename(repository)) or worktree.endswith(branch.rpartition("/")[2])):
        return False
    git_dir = os.path.join(repository, ".git")
    records = f"{_read(git_dir, 'packed-refs')}\n{_read(git_dir, 'logs/HEAD')}"
    is_recorded = f"refs/heads/{branch}\n" in records or f"\tmerge {branch}:" in records
    return is_recorded or os.path.isfile(os.path.join(git_dir, "refs/heads", branch))


def _git_dir(folder: str) -> str | None:
    entry = os.path.join(folder, ".git")
    if not os.path.isfile(entry):
        return entry if os.path.isdir(entry) else None
    own = os.path.join(folder, _read(entry).removeprefix("gitdir:").strip())
    return os.path.realpath(os.path.join(own, _read(own, "commondir")))


def _is_linked(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, ".git"))


def _is_submodule(folder: str, git_dir: str) -> bool:
    return _is_linked(folder) and "modules" in git_dir.partition(".git/")[2].split("/")


def _is_root(folder: str) -> bool:
    return any(os.path.exists(f"{folder}/{name}") for name in (".git", *_ROOT_FILES))


def _list(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _read(*path: str) -> str:
    try:
        with open(os.path.join(*path), encoding="utf-8", errors="replace") as file:
            return file.read().strip()
    except OSError:
        return ""
