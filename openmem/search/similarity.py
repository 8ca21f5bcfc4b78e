"""Arithmetic on stored vectors: a scan of their signs finds candidates, and their bytes give the cosine."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from openmem.storage.vectors import Vectors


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


def roughly_nearest(vectors: Vectors, query: bytes) -> Sequence[int]:
    """Return every row, ordered by how many signs its vector shares with the query."""
    wanted = np.frombuffer(_signs([query]), np.uint64)
    ids, distances = [], []
    sketches = (_sketch(vectors, block) if ids is None else (ids, signs) for block, ids, signs in vectors.sketches())
    # A few blocks at a time stay in the processor's cache.
    while blocks := list(islice(sketches, 32)):
        block_ids, block_signs = map(b"".join, zip(*blocks, strict=True))
        signs = np.frombuffer(block_signs, np.uint64).reshape(-1, len(wanted))
        ids.append(np.frombuffer(block_ids, np.int64))
        distances.append(np.zeros(len(signs), np.uint16))
        for column, part in enumerate(wanted):
            distances[-1] += np.bitwise_count(signs[:, column] ^ part)
    return np.concatenate(ids)[np.concatenate(distances).argsort(kind="stable")].data if ids else []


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
