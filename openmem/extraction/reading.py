"""A model reads the stretch and writes its memories. Code checks each one's quote, speaker and grounding."""

import json
import re
from collections.abc import Iterator
from typing import Any

from openmem.extraction import prompts
from openmem.extraction.base import KINDS, Ask, Dialogue, Draft, capped
from openmem.extraction.grounding import invented, share_in
from openmem.extraction.pasted import own_words
from openmem.extraction.reach import allowed_reach
from openmem.extraction.requests import is_request
from openmem.extraction.vetoes import LONGEST_SENTENCE, is_barred
from openmem.inference.ollama import BadAnswer
from openmem.models import REACHES, Reach, Turn
from openmem.text.lines import one_line

SHOWN_CHARS = {"owner": 3_000, "assistant": 900}  # Half from each end.
SHORTEST_QUOTE = 12  # For it to be looked for in another turn than the one named.
LEAST_GROUNDED = 0.4  # The share of a memory's words that must stand in and around its turn,
LEAST_OWNED = 0.4  # and in the owner's own words, for it to reach beyond the project.


class Reader:
    def __init__(self, name: str, model: str | None, ask: Ask, most_bytes: int) -> None:
        self.name = name
        self.model = model
        self._ask = ask
        self._most_bytes = most_bytes

    def read(self, dialogue: Dialogue) -> list[Draft]:
        """Return the memories that pass the checks, in the order said. Raises ModelFailed."""
        drafts = []
        for question in self.questions(dialogue):
            found = self._ask(prompts.READ.instructions, question, prompts.READ.schema).get("memories")
            if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
                raise BadAnswer(f"The {self.name} model did not answer in the form asked for; try another model.")
            drafts += [draft for item in found if (draft := _checked(item, dialogue))]
        return capped(sorted(dict.fromkeys(drafts), key=lambda draft: draft.turn.id))

    def questions(self, dialogue: Dialogue) -> Iterator[str]:
        """Yield the stretch in as many parts as the model needs. Each repeats the last turn of the one before."""
        stored = _json([{"id": memory.id, "memory": memory.content[:200]} for memory in dialogue.known])
        lines = [_json({"earlier": _shown(turn)}) for turn in dialogue.earlier[-1:] if turn.role == "assistant"]
        for number, turn in enumerate(dialogue.turns, 1):
            line = _json({"turn": number, "user" if turn.role == "owner" else "assistant": _shown(turn)})
            if len(lines) > 1 and len("".join([stored, *lines, line]).encode()) > self._most_bytes:
                yield _question(stored, lines)
                lines = lines[-1:]
            lines.append(line)
        yield _question(stored, lines)

    def passes_checks(self) -> bool:
        """Tell whether the model finds just what there is in a few conversations whose answers are known."""
        for said, wanted in prompts.KNOWN_READINGS:
            turns = [Turn("assistant" if at % 2 else "owner", text, 0, id=at) for at, text in enumerate(said)]
            try:
                found = [draft.content.lower() for draft in self.read(Dialogue(turns)) if draft.is_sure]
            except BadAnswer:
                return False
            if len(found) != len(wanted) or not all(word in " ".join(found) for word in wanted):
                return False
        return True


def _question(stored: str, lines: list[str]) -> str:
    return f'{{"stored": {stored}, "conversation": [\n' + ",\n".join(lines) + "\n]}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _shown(turn: Turn) -> str:
    half = SHOWN_CHARS[turn.role] // 2
    return turn.text if len(turn.text) <= 2 * half else f"{turn.text[:half]} […] {turn.text[-half:]}"


def _checked(item: dict[str, Any], dialogue: Dialogue) -> Draft | None:
    content, kind = one_line(str(item.get("memory") or "")), str(item.get("kind"))
    located = _locate(str(item.get("quote") or ""), item.get("turn"), dialogue.turns, kind == "lesson")
    if not located or kind not in KINDS or len(content) > LONGEST_SENTENCE:
        return None
    at, quote = located
    turn = dialogue.turns[at]
    replaced = next((memory for memory in dialogue.known if str(memory.id) == str(item.get("replaces"))), None)
    spoken = [*dialogue.earlier[-1:], *dialogue.turns]
    # A lesson may explain a pasted error. Nothing else may draw on what was pasted.
    said = [own_words(each.text) if each.role == "owner" and kind != "lesson" else each.text for each in spoken]
    place, past = spoken.index(turn), replaced.content if replaced else ""
    if is_barred(content) or is_barred(quote) or invented(content, "\n".join([*said, past])):
        return None
    if share_in(content, "\n".join([*said[max(place - 3, 0) : place + 3], past])) < LEAST_GROUNDED:
        return None
    is_sure = item.get("sure") is True
    if turn.role != "owner":
        return Draft(content, kind, "project", turn, quote, is_sure)
    reach: Reach = next((reach for reach in REACHES if reach == item.get("reach")), "project")
    is_owned = share_in(content, said[place]) >= LEAST_OWNED and not invented(content, said[place])
    reach = allowed_reach(reach if is_owned or reach == "life" else "project", f"{content}\n{quote}", turn.text)
    return Draft(content, kind, reach, turn, quote, is_sure, is_request(quote), replaces=replaced)


def _locate(quote: str, number: object, turns: list[Turn], may_be_assistants: bool) -> tuple[int, str] | None:
    """Return the turn that holds a quote, and the quote as it stands there. Models change case and punctuation."""
    pieces = re.findall(r"[^\W_]+", max(re.split(r"\[?(?:…|\.\.\.)\]?", quote[:LONGEST_SENTENCE]), key=len))
    wanted = re.compile(r"[\W_]*".join(map(re.escape, pieces)), re.IGNORECASE)
    named = [at for at in range(len(turns)) if str(at + 1) == str(number)]
    for at in named + list(range(len(turns)) if len(quote) >= SHORTEST_QUOTE else ()) if pieces else ():
        turn = turns[at]
        if not (found := wanted.search(turn.text)):
            continue
        is_own = turn.role == "owner" and 2 * len(own_words(turn.text)[slice(*found.span())].strip()) > len(found[0])
        if is_own or (may_be_assistants and turn.role == "assistant"):
            return at, found[0]
    return None
