"""Rebuild the picker and the judge: `python -m training.build SESSIONS`. references/models.md has the details."""

import argparse
import logging
import random
from pathlib import Path

import torch

from openmem.inference.encoder import WEIGHTS
from training import judging, measuring, picking, vocabulary
from training.distilling import distil_exit
from training.export import write_network
from training.network import download
from training.projecting import write_projection
from training.sessions import read_sessions, split
from training.syllabus import Syllabus
from training.written import FOLDER, lines_of, read_blocks

BASE = "cross-encoder/nli-deberta-v3-xsmall"
FOLDS = 4
BLOCK_FOLDS = 10
SEED = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sessions", type=Path, help="the labelled real sessions, as .jsonl.gz")
    parser.add_argument("--only", choices=("picker", "judge"), help="train one model, on the folder's vocabulary")
    parser.add_argument("--folder", type=Path, default=WEIGHTS, help="where the weights go")
    parser.add_argument("--hold-out", type=int, choices=range(FOLDS), help="leave this fold out, and measure on it")
    parser.add_argument("--epochs", type=int, help="fewer, for a trial")
    parser.add_argument("--revise", type=int, metavar="ROUNDS", help="only go on training the folder's judge")
    options = parser.parse_args()
    options.only = "judge" if options.revise else options.only
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)

    folder, fold, sessions = options.folder, options.hold_out, read_sessions(options.sessions)
    base = download(BASE)
    if not (options.only and (folder / "vocabulary.tsv").exists()):
        written = [line for path in sorted(FOLDER.glob("*/*.txt")) for line in lines_of(path)]
        vocabulary.write(base, written + [turn.text for session in sessions for turn in session.turns], folder)
    base = vocabulary.read(base, folder)
    seen, held = split(sessions, fold, FOLDS)

    if options.only != "judge":
        network = picking.train(base, seen, options.epochs or picking.EPOCHS, _seeded())
        write_network(network, folder / "picker.onnx")
        distil_exit(base, seen, folder / "picker.onnx", _seeded())
        if held:
            measuring.report_picker(folder, held)
    if options.only != "picker":
        blocks = read_blocks()
        seen_blocks = [block for at, block in enumerate(blocks) if at % BLOCK_FOLDS != fold]
        torch.manual_seed(SEED)
        write_projection(seen_blocks, folder / "projection.npy")
        syllabus = Syllabus(seen, seen_blocks, _seeded())
        if not options.revise:
            write_network(judging.train(base, syllabus, options.epochs or judging.EPOCHS), folder / "judge.onnx")
        for left in reversed(range(options.revise or judging.REVISIONS)):
            write_network(judging.revise(base, syllabus, folder, is_last=not left), folder / "judge.onnx")
        if held:
            measuring.report_judge(folder, held, [case for block in blocks[fold::BLOCK_FOLDS] for case in block])


def _seeded() -> random.Random:
    torch.manual_seed(SEED)
    return random.Random(SEED)


if __name__ == "__main__":
    main()
