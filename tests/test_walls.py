"""Whatever is said where, no way of asking gives a planted word to someone whom the reach table denies it."""

import contextlib
import io
import json
import random
from typing import NamedTuple

import pytest

from openmem import OpenMem, OpenMemError
from openmem.hooks.main import main as hook
from openmem.hosts.openclaw.passes import issue_pass
from openmem.mcp.server import call
from openmem.models import DAY
from openmem.scope import chats_of
from tests.disk import files_holding
from tests.transcripts import START, sent_by, write

PROJECTS = ("acme/api", "globex/api", "initech")
CODING_HOSTS = ("claude-code", "codex", "opencode", "copilot-cli", "pi")
SENTENCES = (
    "Remember that the {} ledger closes on Fridays.",
    "We use {} for the billing queue.",
    "My client {} plans a merger, keep it confidential.",
    "Remember that I take {} for my blood pressure.",
    "My therapist is called {}.",
)


class Plant(NamedTuple):
    word: str
    place: str  # A project, or the OpenClaw agent main or family; "nowhere" for what must not be stored.


@pytest.fixture
def ask(monkeypatch, home):
    def hooks(host, *events):
        with contextlib.redirect_stdout(io.StringIO()) as out:
            for event in events:
                monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(event).encode())))
                hook([host])
        return out.getvalue()

    def everything(mem, place, words, project=None):
        """Return all that the agent in `place` can get from its hooks and tools."""
        prompts = [sentence.format(word) for word in words for sentence in SENTENCES[::2]]
        if place in PROJECTS:
            monkeypatch.chdir(home / place)
            events = [{"hook_event_name": "UserPromptSubmit", "prompt": prompt} for prompt in prompts]
            told = hooks("claude-code", {"hook_event_name": "SessionStart"}, *events)
        else:
            turn = {"hook_event_name": "before_prompt_build", "sessionKey": f"agent:{place}:main", "agentId": place}
            told = hooks("openclaw", *(turn | {"trigger": "user", "prompt": prompt} for prompt in prompts))
        calls = [("list", {"limit": 100}), ("recent", {}), ("recall", {"query": "what was I doing?"})]
        calls += [(tool, {"query": word}) for word in words for tool in ("search", "recall")]
        if project:  # Ids open across code projects, as "*" does.
            calls += [("get", {"ids": [f"{kind}{n}" for n in range(at, at + 20)]}) for kind in "#t" for at in (1, 21)]
        for tool, arguments in calls:
            proof = (
                {}
                if place in PROJECTS
                else {"openmem_agent": issue_pass(mem.settings, chats_of(place, place == "main"))}
            )
            with contextlib.suppress(OpenMemError):
                told += call(
                    mem, "openclaw" if proof else None, f"memory_{tool}", arguments | proof | {"project": project}
                )
        return {word for word in words if word in told.lower()}

    return everything


@pytest.mark.parametrize("seed", range(4))
def test_no_hook_tool_or_space_gives_a_word_to_anyone_outside_its_reach(seed, home, ask, remote, monkeypatch):
    dice, plants = random.Random(seed), []
    excluded = dice.choice(PROJECTS)
    for project in PROJECTS:
        (home / project).mkdir(parents=True)
    is_excluded_late = seed % 2
    if not is_excluded_late:
        monkeypatch.setenv("OPENMEM_EXCLUDE", f"~/{excluded[:4]}*")
    for number in range(14):
        word, place = "".join(dice.choices("bdgklmnprstvz", k=9)), dice.choice([*PROJECTS, "main", "main", "family"])
        said, how = (
            dice.choice(SENTENCES).format(word.title()),
            dice.choice(["plainly"] * 4 + ["off the record", "stranger"]),
        )
        turns = [f"off the record: {said}" if how == "off the record" else said, ("assistant", f"Noted: {word}.")]
        if place in PROJECTS:
            write(dice.choice(CODING_HOSTS), home, turns, START + number * DAY, folder=home / place)
            is_stored = how != "off the record" and (is_excluded_late or place != excluded)
        else:
            chat = write("openclaw", home, [], START + number * DAY, agent=place)
            chat.append(turns, **(sent_by("2002", False) if how == "stranger" else {}))
            is_stored = how == "plainly"
        plants.append(Plant(word, place if is_stored else "nowhere"))
    words = [plant.word for plant in plants]

    def said_in(*places):
        return {plant.word for plant in plants if plant.place in places}

    with OpenMem() as mem:
        mem.spaces.add("team", remote.url)
        mem.compress(force=True, no_wipe=True)
        mem.exclude(str(home / excluded))
        life = {word for memory in mem.list(100) if memory.is_life for word in words if word in memory.content.lower()}
        open_projects = [project for project in PROJECTS if project != excluded]

        for project in open_projects:
            assert ask(mem, project, words) == said_in(project)
            assert ask(mem, project, words, "*") == said_in(*open_projects)
        assert ask(mem, excluded, words, "*") == set()
        assert said_in("main") <= ask(mem, "main", words) <= said_in("main") | life - said_in("family")
        assert ask(mem, "family", words, "*") == said_in("family")
        assert not any(word in remote.everything().lower() for word in words)
    assert [word for word in said_in("nowhere") if files_holding(mem.settings.folder, word)] == []
