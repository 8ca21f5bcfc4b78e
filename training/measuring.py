"""Prints how the exported models do, at each threshold, on what was held out of their training."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from openmem.inference.judge import Judge
from openmem.inference.picker import Picker
from training.near_pairs import near_cases
from training.sessions import Session
from training.written import CHANGES, Case

CAP = 8  # Memories for one session.


def report_picker(folder: Path, sessions: Sequence[Session]) -> None:
    """Recall is of the sure items, also the assistant's. A pick is wanted if it carries or states any item."""
    picker = Picker(folder)
    best: list[tuple[float, set[tuple[str, int]]]] = []
    flags: dict[bool, list[float]] = {True: [], False: []}
    for session in sessions:
        scored = {}
        for at, prompt in session.prompts():
            [picks] = picker.score([prompt])
            has_sure_item = any(item.sure and item.turn == at for item in session.items)
            flags[has_sure_item].append(max((pick.keep for pick in picks), default=0))
            for (start, end), pick in zip(prompt.spans, picks, strict=True):
                sentence = prompt.text[start:end]
                items = {
                    (session.id, number)
                    for number, item in enumerate(session.items)
                    if item.is_stated_by(sentence) or (item.turn == at and item.covers(start, end))
                }
                scored.setdefault(sentence, (pick.keep, items))
        best += sorted(scored.values(), key=lambda entry: -entry[0])[:CAP]
    sure = {(session.id, number) for session in sessions for number, item in enumerate(session.items) if item.sure}
    print(f"{len(sure)} sure items\nkeep  picks  recall  precision  flagged: wanted  others")
    for threshold in np.arange(0.1, 0.86, 0.05):
        kept = [items for keep, items in best if keep >= threshold]
        recall, precision = len(sure & set().union(*kept)) / len(sure), sum(map(bool, kept)) / max(len(kept), 1)
        wanted, others = (np.mean(np.array(flags[has_item]) >= threshold) for has_item in (True, False))
        print(f"{threshold:.2f} {len(kept):6} {recall:7.2f} {precision:10.2f} {wanted:16.2f} {others:7.2f}")


def report_judge(folder: Path, sessions: Sequence[Session], written: Sequence[Case]) -> None:
    judge, near = Judge(folder), [pair for pair, verdict in near_cases(sessions) if verdict not in CHANGES]
    judgements, verdicts = judge.compare([pair for pair, _ in written]), np.array([case.verdict for case in written])
    outdated, same = np.array([(judgement.outdated, judgement.same) for judgement in judgements]).T
    real = np.array([judgement.outdated for judgement in judge.compare(near)])
    print(f"{len(written)} written pairs, and {len(near)} real ones that change nothing")
    print("score  outdated: found  wrongly  real  same: found  wrongly")
    for threshold in (0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98):
        changes = _shares(outdated >= threshold, np.isin(verdicts, CHANGES))
        repeats = _shares(same >= threshold, verdicts == "same")
        print(f"{threshold:.2f} {changes:>26} {(real >= threshold).sum():5} {repeats:>21}")


def _shares(called: np.ndarray, truth: np.ndarray) -> str:
    return f"{called[truth].mean():.2f} {called[~truth].mean():8.3f}"
