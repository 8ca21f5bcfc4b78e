"""Splits text into the word pieces that the picker and the judge read."""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from math import inf

START, SEPARATOR = 1, 2  # The base model's token numbers. Those of the 256 bytes follow from FIRST_BYTE.
FIRST_BYTE = 4
NEWLINE = FIRST_BYTE + ord("\n")
WORD_START = "▁"
LONGEST_WORD = 200  # In characters. Longer runs without a space are split, which also bounds the cache.
BYTE_COST = 3_000  # Dearer than any piece, so only a character that the vocabulary lacks is spelled in bytes.


def listing_of(pieces: Sequence[str], costs: Sequence[int]) -> list[bytes]:
    """Return a line for each piece, sorted. A command looks up a few pieces, and has no time to index them all."""
    return sorted(
        f"{piece}\t{number}\t{cost}".encode() for number, (piece, cost) in enumerate(zip(pieces, costs, strict=True))
    )


class Tokenizer:
    """SentencePiece's unigram search. The `tokenizers` library takes longer to load the pieces than a hook may run."""

    def __init__(self, listing: Sequence[bytes]) -> None:
        self._listing = listing
        self._split = lru_cache(maxsize=20_000)(self._cheapest_split)
        self._look_up = lru_cache(maxsize=20_000)(self._search)

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = []
        for line in filter(str.strip, unicodedata.normalize("NFKC", text).splitlines()):
            if tokens:
                tokens.append(NEWLINE)
            for word in line.split():
                for at in range(0, len(word), LONGEST_WORD):
                    tokens += self._split(("" if at else WORD_START) + word[at : at + LONGEST_WORD])
        return tokens

    def head(self, text: str, count: int) -> list[int]:
        return self.encode(text[: 8 * count])[:count]

    def _cheapest_split(self, word: str) -> tuple[int, ...]:
        best: list[tuple[float, tuple[int, ...]]] = [(0, ())] + [(inf, ())] * len(word)
        for start, character in enumerate(word):
            spent, tokens = best[start]
            for end in range(start + 1, len(word) + 1):
                if not (found := self._look_up(word[start:end])):
                    break
                number, cost = found
                if spent + cost < best[end][0]:
                    best[end] = spent + cost, (*tokens, number)
            if spent + BYTE_COST < best[start + 1][0]:
                spelled = (FIRST_BYTE + byte for byte in character.encode(errors="replace"))
                best[start + 1] = spent + BYTE_COST, (*tokens, *spelled)
        return best[-1][1]

    def _search(self, text: str) -> tuple[int, float] | None:
        """Return a piece's number and cost. A text that only starts pieces costs infinitely much; any other is None."""
        wanted = text.encode(errors="surrogatepass")
        piece, number, cost = self._listing[bisect_left(self._listing, wanted, hi=len(self._listing) - 1)].split(b"\t")
        return (int(number), int(cost) if piece == wanted else inf) if piece.startswith(wanted) else None
