import json

import pytest

from openmem.hosts.templates import Template, as_typed
from tests.hosts.reading import read
from tests.transcripts import write

RULES = "Always write tests first.\nNever touch the lock file.\nKeep each function short."


@pytest.mark.parametrize(
    ("template", "prompt", "typed"),
    [
        (f"---\ndescription: Plan\n---\n{RULES}\n", RULES, ""),
        (RULES.replace("\n", "\r\n"), f"{RULES}\n\nuse uv", "/plan use uv"),
        (f"Plan $ARGUMENTS.\n{RULES}\nAgain: $ARGUMENTS", f"Plan a b.\n{RULES}\nAgain: a b", "/plan a b"),
        (f"$1\n{RULES} ${{2:-be brief}} in $HOME", f"use uv\n{RULES} be brief in $HOME", "/plan use uv"),
        (f"Log: !`git log`\n{RULES}", f"Log: I live in Leeds\n{RULES}", ""),
        (f"A line that was added since.\n{RULES}", f"{RULES}\nA line that has gone since.", ""),
        (RULES, "Always write tests first.", "Always write tests first."),
        ("Fix $ARGUMENTS", "Fix the login.", "Fix the login."),
    ],
)
def test_a_saved_prompt_gives_only_its_arguments(template, prompt, typed):
    assert as_typed(prompt, [Template("plan", template)]) == typed


@pytest.mark.parametrize(
    ("host", "file"),
    [
        ("codex", ".codex/prompts/plan.md"),
        ("pi", ".pi/agent/prompts/plan.md"),
        ("pi", "app/.pi/prompts/plan.md"),
        ("opencode", ".config/opencode/commands/plan.md"),
        ("opencode", "app/.opencode/command/plan.md"),
        ("opencode", "app/opencode.jsonc"),
    ],
)
def test_each_hosts_saved_prompts_are_found(host, file, home, settings):
    template = f"{RULES}\n$ARGUMENTS"
    config = f"// Mine.\n{json.dumps({'command': {'plan': {'template': template}}})}"
    (home / file).parent.mkdir(parents=True)
    (home / file).write_text(template if file.endswith(".md") else config, encoding="utf-8-sig")
    assert read(write(host, home, [f"{RULES}\nthe login", RULES]), settings).texts == ["/plan the login"]
