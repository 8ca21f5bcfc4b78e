"""A judge and a picker that answer as a test says, so that the code is tested apart from the weights."""

from openmem.inference.judge import Judgement
from openmem.inference.picker import Pick
from openmem.memories import changes, comparing


class FakeJudge:
    def __init__(self, monkeypatch):
        self.rulings = {}
        self.reach = "project"
        self.keep = 0.0
        self.asked = []
        self.on_compare = lambda: None
        monkeypatch.setattr(comparing, "_judged", {})
        monkeypatch.setattr(comparing, "_model", lambda: self)
        monkeypatch.setattr(changes, "Picker", lambda: self)

    def rules(self, earlier, later, same=0.0, replaces=0.0, ends=0.0):
        """Answer so for a memory that holds `earlier` and later words that hold `later`. All else is both true."""
        self.rulings[earlier, later] = Judgement(same, replaces, ends, 1 - same - replaces - ends)

    def compare(self, pairs):
        for _ in pairs:
            self.on_compare()
        self.asked += pairs
        return [self._ruling(pair) for pair in pairs]

    def score(self, prompts):
        return [[Pick(self.keep, "fact", self.reach) for _ in prompt.spans] for prompt in prompts]

    def _ruling(self, pair):
        own = pair.memory.partition(" (changed from")[0]
        found = (ruling for (old, new), ruling in self.rulings.items() if old in own and new in pair.later)
        return next(found, comparing.BOTH_TRUE)
