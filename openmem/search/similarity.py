"""Arithmetic on stored vectors: a scan of their signs finds candidates, and their bytes give the cosine."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from openmem.storage.vectors import Vectors

Piece = tuple[NDArray[np.int64], NDArray[np.uint64]]  # Ids, and their signs with a column for each.


def quantise(vectors: Sequence[Sequence[float]]) -> list[bytes]:
    matrix = np.array(vectors, np.float32)
    matrix *= 127 / np.abs(matrix).max(axis=1, keepdims=True).clip(1e-9)
    return [row.tobytes() for row in matrix.round().astype(np.int8)]


def cosines(vectors: Vectors, query: bytes, ids: Iterable[int]) -> dict[int, float]:
    zeros = bytes(len(query))
    rows = {row: vector for row, vector in vectors.get(ids) if vector != zeros}
    if not rows:
        return {}
    matrix = _matrix([query, *rows.values()]).astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return dict(zip(rows, (matrix[1:] @ matrix[0] / lengths[1:] / lengths[0]).tolist(), strict=True))


class Sketches:
    """The signs of a table's vectors. They stay in memory for as long as the stored ones do not change."""

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        self._state: object = None
        self._pieces: list[Piece] = []

    def roughly_nearest(self, query: bytes) -> Iterator[int]:
        """Yield every row, ordered by how many signs its vector shares with the query."""
        wanted = np.frombuffer(_signs([query]), np.uint64)[:, None]
        if (state := self.vectors.sketch_state()) != self._state:
            self._state, self._pieces = state, _pieces(self.vectors.sketches(), len(wanted))
        pieces = self._pieces + _pieces((_sketch(self.vectors, block) for block in state[1]), len(wanted))
        if not pieces:
            return
        ids = np.concatenate([ids for ids, _ in pieces])
        distances = np.concatenate([np.bitwise_count(signs ^ wanted).sum(0, np.uint16) for _, signs in pieces])
        # Most searches want only the first few, so the nearest are sorted apart.
        sample = np.sort(distances[:: len(distances) // 4096 + 1])
        is_near = distances <= (sample[len(sample) // 100] if len(sample) else 0)
        for wants_near in (True, False):
            places = np.flatnonzero(is_near == wants_near)
            yield from ids[places[distances[places].argsort(kind="stable")]].data


def _pieces(sketches: Iterator[tuple[bytes, bytes]], width: int) -> list[Piece]:
    """Join the blocks a few at a time, so that a piece stays in the processor's cache."""
    pieces = []
    while blocks := list(islice(sketches, 32)):
        ids, signs = map(b"".join, zip(*blocks, strict=True))
        pieces.append((np.frombuffer(ids, np.int64), np.frombuffer(signs, np.uint64).reshape(-1, width).T.copy()))
    return pieces


def sketch_again(vectors: Vectors) -> None:
    for block in vectors.emptied_blocks():
        vectors.put_sketch(block, *_sketch(vectors, block))


def _sketch(vectors: Vectors, block: int) -> tuple[bytes, bytes]:
    rows = dict(vectors.of_block(block))
    return np.array(list(rows), np.int64).tobytes(), _signs(list(rows.values())) if rows else b""


def _signs(rows: list[bytes]) -> bytes:
    packed = np.packbits(_matrix(rows) > 0, axis=1)
    padded = np.zeros((len(rows), -(-packed.shape[1] // 8) * 8), np.uint8)
    padded[:, : packed.shape[1]] = packed
    return padded.tobytes()


def _matrix(rows: list[bytes]) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), -1)
