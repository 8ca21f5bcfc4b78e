"""Pairs made from the frames of contrasts.toml. The same words change one subject's memory and leave another's."""

import random
import tomllib
from collections.abc import Iterator

from openmem.inference.judge import Pair
from training.written import FOLDER, Case

OTHER_SUBJECT_SHARE = 0.4
OPENER_SHARE = 0.5
REMARK_SHARE = 0.12
AGREEING_SHARE = 0.2

Frames = dict[str, list[str]]


def contrasts(count: int, chance: random.Random) -> Iterator[Case]:
    frames = tomllib.loads((FOLDER / "contrasts.toml").read_text(encoding="utf-8"))
    openers = frames["openers"].split("|")
    for _ in range(count):
        makers = (_tastes, frames["tastes"]), (_settings, chance.choice(frames["settings"])), (_bans, frames["bans"])
        [(make, family)] = chance.choices(makers, (5, 4, 1))
        texts, verdict = make(family, chance)
        if chance.random() < REMARK_SHARE:
            texts, verdict = texts._replace(later=chance.choice(frames["remarks"])), "both"
        subject, other = _two_of(family["subjects"], chance)
        is_other = chance.random() < OTHER_SUBJECT_SHARE
        memory, later = (
            (chance.choice(openers) if chance.random() < OPENER_SHARE else "") + text.format(x=about)
            for text, about in zip(texts, (subject, other if is_other else subject), strict=True)
        )
        yield Case(Pair(memory, later), "both" if is_other else verdict)


def _tastes(family: Frames, chance: random.Random) -> Case:
    held, opposite = chance.sample(("for", "against"), 2)
    later, verdict = (held, "stands") if chance.random() < AGREEING_SHARE else (opposite, "replaces")
    wordings = family[chance.choice((later, f"turned_{later}", f"turned_{later}"))]
    return Case(Pair(chance.choice(family[held]), chance.choice(wordings)), verdict)


def _settings(family: Frames, chance: random.Random) -> Case:
    old, new = _two_of(family["values"], chance)
    value, verdict = (old, "stands") if chance.random() < AGREEING_SHARE else (new, "replaces")
    memory, later = chance.choice(family["states"]), chance.choice(family["states"] + family["changes"])
    return Case(Pair(memory.replace("{a}", old), later.replace("{a}", value)), verdict)


def _bans(family: Frames, chance: random.Random) -> Case:
    wordings, verdict = chance.choice((("remarks", "both"), ("remarks", "both"), ("changes", "ends")))
    return Case(Pair(chance.choice(family["states"]), chance.choice(family[wordings])), verdict)


def _two_of(lists: list[str], chance: random.Random) -> list[str]:
    return chance.sample(chance.choice(lists).split("|"), 2)
