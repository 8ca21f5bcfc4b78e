"""Gives the English base model a vocabulary of half the size that also reads other languages.

Rare English pieces go. Common pieces of other languages come from a multilingual model, and each gets the blended
embeddings of the English words nearest in meaning, so that the network reads a foreign sentence as a rough gloss.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from openmem.inference.tokenizer import WORD_START, listing_of
from training.export import quantise
from training.multilingual import Multilingual
from training.network import Base
from training.written import FOLDER, lines_of

LONGEST_PIECE = 16
COMMON_PIECES = 28_000
FOREIGN_PIECES = {
    "CJK": 11_000, "LATIN": 6_000, "CYRILLIC": 3_000, "HIRAGANA": 1_200, "KATAKANA": 500, "HANGUL": 1_200,
    "ARABIC": 600, "DEVANAGARI": 400, "THAI": 300, "HEBREW": 200, "GREEK": 200,
}  # fmt: skip
LATIN_COST = 1_600  # Too dear to change how an English word is split.
WRITTEN_COST = 1_300
NEIGHBOURS = 8
SHARPNESS = 25


def write(base: Base, texts: Iterable[str], folder: Path) -> None:
    """`texts` shows which rare pieces are common in our field."""
    tokenizer = base.tokenizer()
    used = Counter(token for text in texts for token in set(tokenizer.encode(text)))
    kept = {
        piece: (base.costs[at], base.embeddings[at])
        for at, piece in enumerate(base.pieces)
        if (at < COMMON_PIECES or len(piece) == 1 or used[at] > 1) and len(piece) <= LONGEST_PIECE
    }
    model = Multilingual()
    foreign = _foreign_pieces(model, set(base.pieces))
    glosses = dict(zip(foreign, _glosses(model, base, list(foreign)), strict=True)) | dict(_written_glosses(base))
    for piece, gloss in glosses.items():
        kept[piece] = foreign.get(piece, WRITTEN_COST), (gloss + kept[piece][1]) / 2 if piece in kept else gloss
    costs, embeddings = zip(*kept.values(), strict=True)
    rows, _ = quantise(torch.stack(embeddings), 127)  # The network normalises a row, so its scale is not needed.
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vocabulary.tsv").write_bytes(b"\n".join(listing_of(list(kept), costs)) + b"\n")
    np.save(folder / "embeddings.npy", rows.numpy())


def read(base: Base, folder: Path) -> Base:
    lines = (line.decode().split("\t") for line in (folder / "vocabulary.tsv").read_bytes().splitlines())
    _, pieces, costs = zip(*sorted((int(number), piece, int(cost)) for piece, number, cost in lines), strict=True)
    embeddings = torch.from_numpy(np.load(folder / "embeddings.npy"))
    return replace(base, pieces=list(pieces), costs=list(costs), embeddings=embeddings)


def _foreign_pieces(model: Multilingual, english: set[str]) -> dict[str, int]:
    room, chosen = Counter(FOREIGN_PIECES), {}
    for piece, cost in zip(model.pieces, model.costs, strict=True):
        script = unicodedata.name(piece[-1], "?").split()[0]
        is_word = piece.startswith(WORD_START) and piece[1:].islower() and len(piece) > 4 and piece not in english
        if room[script] and len(piece) <= LONGEST_PIECE and (script != "LATIN" or is_word):
            room[script] -= 1
            chosen[piece] = LATIN_COST if script == "LATIN" else cost
    return chosen


def _glosses(model: Multilingual, base: Base, pieces: Sequence[str]) -> Tensor:
    # A word that is commoner among all languages than in English, such as "die" or "sim", is not taken as English.
    worldwide = dict(zip(model.pieces, model.costs, strict=True))
    words = [
        at
        for at, piece in enumerate(base.pieces[:COMMON_PIECES])
        if re.fullmatch(f"{WORD_START}[a-z]+", piece) and worldwide.get(piece, inf) > base.costs[at]
    ]
    english = model.meanings([base.pieces[at] for at in words])
    nearest = [(part @ english.T).topk(NEIGHBOURS) for part in model.meanings(pieces).split(2_000)]
    likeness, numbers = (torch.cat(parts) for parts in zip(*nearest, strict=True))
    return ((SHARPNESS * likeness).softmax(1)[:, :, None] * base.embeddings[words][numbers]).sum(1)


def _written_glosses(base: Base) -> Iterator[tuple[str, Tensor]]:
    for line in lines_of(FOLDER / "glosses.txt"):
        english, pieces = line.split(": ")
        words = english.split()
        gloss = base.embeddings[[base.pieces.index(WORD_START + word) for word in words]].mean(0)
        for piece in pieces.split():
            yield from ((piece, gloss), (WORD_START + piece, gloss))
