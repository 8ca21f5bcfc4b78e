"""Extraction with a model: code picks the candidates, the model rejects or rewrites each, and code checks it."""

import json
import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any

from openmem.errors import ModelFailed
from openmem.extraction import prompts
from openmem.extraction.base import Dialogue, Draft
from openmem.extraction.grounding import is_grounded
from openmem.extraction.heuristic import Candidate, candidates_in
from openmem.extraction.statements import THRESHOLD
from openmem.models import Verdict

SURE = THRESHOLD + 1.5  # From this score a candidate stays, whatever the model thinks of it.
_UNNAMED_SUBJECT = re.compile(r"(?:It|They|That|This|Those|He|She|Has|Needs|Must)\b(?! (?:repo|project|codebase))")

Ask = Callable[[list[dict[str, str]], dict[str, Any]], dict[str, Any]]  # Messages and a schema, to the answer.


class Rewriter:
    uses_model = True

    def __init__(self, name: str, model: str | None, ask: Ask) -> None:
        self.name = name
        self.model = model
        self.tally: Counter[str] = Counter()  # What became of the model's answers.
        self._ask = ask

    def extract(self, stretch: Dialogue) -> list[Draft]:
        return [draft for candidate in candidates_in(stretch) if (draft := self._reviewed(candidate))]

    def referee(self, earlier: str, later: str) -> Verdict:
        try:
            verdict = self._verdict(earlier, later) if self._can_referee else "distinct"
            if verdict == "duplicate" and is_grounded(earlier, later):
                return "duplicate"
            # Two statements that rule each other out do so in either order.
            if verdict == "supersedes" and self._verdict(later, earlier) == "supersedes":
                return "supersedes"
        except ModelFailed:
            pass
        return "distinct"

    def _reviewed(self, candidate: Candidate) -> Draft | None:
        draft = candidate.draft
        # A small model mixes the context into the note, so it gets one only when there is a pronoun to resolve.
        context = candidate.context if _UNNAMED_SUBJECT.match(draft.content) else ""
        rewrite, keep = self._review(draft.content, context)
        if not keep and not candidate.is_protected and candidate.score < SURE and self._can_reject:
            self.tally["rejected"] += 1
            return None
        if rewrite == draft.content:
            self.tally["unchanged"] += 1
        elif is_grounded(rewrite, draft.content, context):
            self.tally["rewritten"] += 1
            return draft._replace(content=rewrite)
        else:
            self.tally["ungrounded"] += 1
        return draft

    def _review(self, note: str, context: str = "") -> tuple[str, bool]:
        answer = self._put(prompts.REWRITE, {"context": context, "note": note} if context else {"note": note})
        rewrite, keep = answer.get("memory"), answer.get("keep")
        if not isinstance(rewrite, str) or not isinstance(keep, bool):
            raise ModelFailed(f"The {self.name} model did not answer in the form asked for; try another model.")
        return rewrite.strip(), keep

    @cached_property
    def _can_reject(self) -> bool:
        """A model's rejections count only if it gets a few known notes right."""
        return all(self._review(note)[1] == keep for note, keep in prompts.KNOWN_NOTES.items())

    @cached_property
    def _can_referee(self) -> bool:
        """A model's verdicts count only if it gets a few known ones right."""
        return all(self._verdict(earlier, later) == verdict for earlier, later, verdict in prompts.KNOWN_VERDICTS)

    def _verdict(self, earlier: str, later: str) -> object:
        return self._put(prompts.REFEREE, {"earlier": earlier, "later": later}).get("verdict")

    def _put(self, prompt: prompts.Prompt, question: dict[str, str]) -> dict[str, Any]:
        messages = [{"role": "system", "content": prompt.instructions}]
        for asked, answered in prompt.examples:
            messages += [_message("user", asked), _message("assistant", answered)]
        return self._ask([*messages, _message("user", question)], prompt.schema)


def _message(role: str, fields: dict[str, Any]) -> dict[str, str]:
    return {"role": role, "content": json.dumps(fields, ensure_ascii=False)}
