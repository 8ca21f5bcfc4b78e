"""Vectors kept in step with the text, and the rows nearest to a query. While the model fails, there are none."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from openmem.errors import ModelFailed
from openmem.inference.embedder import Embedder
from openmem.models import Progress
from openmem.scope import Filter
from openmem.storage.index import Index
from openmem.storage.store import Store
from openmem.storage.vectors import Model, Vectors, change_model, stored_model

if TYPE_CHECKING:
    from openmem.search.similarity import Sketches

BATCH = 256
CACHED = 2_048
RETRY_SECONDS = 60


class Meaning:
    def __init__(self, store: Store, embedder: Embedder) -> None:
        self.store = store
        self.embedder = embedder
        self._cache: dict[str, bytes] = {}
        self._sketches: dict[str, Sketches] = {}
        self._retry_at = 0.0

    def prepare(self, texts: Iterable[str]) -> None:
        """Embed texts into the cache. After a failure, the model is left alone for a while."""
        wanted = dict.fromkeys(texts)
        new = [text for text in wanted if text not in self._cache]
        if new and time.monotonic() >= self._retry_at:
            if len(self._cache) > CACHED:
                self._cache = {text: self._cache[text] for text in wanted if text in self._cache}
            try:
                self._cache.update(zip(new, self._embed(new), strict=True))
            except ModelFailed:
                self._retry_at = time.monotonic() + RETRY_SECONDS

    def nearest(self, index: Index, text: str, where: Filter, limit: int) -> list[int]:
        if not (comparable := self._comparable(text)):
            return []
        from openmem.search.similarity import Sketches

        sketches = self._sketches.setdefault(index.table, Sketches(Vectors(index.db, index.table)))
        return index.visible(sketches.roughly_nearest(comparable[0]), where, limit)

    def cosines(self, index: Index, text: str, ids: Iterable[int]) -> dict[int, float]:
        """Return how near each row that has a vector is, from about 0 for unrelated to 1, whatever the model."""
        if not (comparable := self._comparable(text)):
            return {}
        from openmem.search.similarity import cosines

        vector, baseline = comparable
        found = cosines(Vectors(index.db, index.table), vector, ids)
        return {row: (cosine - baseline) / (1 - baseline) for row, cosine in found.items()}

    def embed_memory(self, memory_id: int, content: str) -> None:
        """Store a memory's vector. Only `fill` replaces a model, lest a stray setting drop every vector."""
        self.prepare([content])
        if vector := self._cache.get(content):
            with suppress(ModelFailed):
                if stored_model(self.store.db) is None:
                    self._adopt(vector)
                self._put(Vectors(self.store.db, "memories"), [(memory_id, content, vector)])

    def fill(self, seconds: float | None, progress: Progress) -> int:
        """Embed what lacks a vector, newest first, and return how much. A failing model raises ModelFailed."""
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        if self._model() is None:
            self._adopt(*self._embed(["A trial."]))
        return sum(self._fill(Vectors(self.store.db, table), deadline, progress) for table in ("memories", "turns"))

    def _fill(self, vectors: Vectors, deadline: float, progress: Progress) -> int:
        done, total = 0, vectors.count_missing()
        while done < total and time.monotonic() < deadline and (rows := vectors.missing(BATCH)):
            embedded = self._embed([text for _, text in rows])
            if self._model(embedded[0]) is None:  # Another model has been pulled under the same name.
                self._adopt(embedded[0])
            self._put(vectors, [(*row, vector) for row, vector in zip(rows, embedded, strict=True)])
            done += len(rows)
            progress(f"Embedding {vectors.table}", min(done, total), total)
        if vectors.emptied_blocks():
            self._put(vectors, [])
        return done

    def _put(self, vectors: Vectors, rows: list[tuple[int, str, bytes]]) -> None:
        from openmem.search.similarity import sketch_again

        with self.store.transaction():
            vectors.put([row for row in rows if self._model(row[2])])
            sketch_again(vectors)

    def _adopt(self, sample: bytes) -> None:
        model = Model(self.embedder.name, len(sample), self.embedder.baseline())
        with self.store.transaction():
            change_model(self.store.db, model)

    def _model(self, sample: bytes | None = None) -> Model | None:
        """Return the model that made the stored vectors, if it is the one in use."""
        model = stored_model(self.store.db)
        is_in_use = model and model.name == self.embedder.name and (not sample or len(sample) == model.dimensions)
        return model if is_in_use else None

    def _comparable(self, text: str) -> tuple[bytes, float] | None:
        """Return the text's vector and the model's baseline, if the stored vectors can be compared with it."""
        if self._model():
            self.prepare([text])
        vector = self._cache.get(text, b"")
        return (vector, model.baseline) if any(vector) and (model := self._model(vector)) else None

    def _embed(self, texts: Sequence[str]) -> list[bytes]:
        vectors = self.embedder.embed(texts)
        from openmem.search.similarity import quantise

        return quantise(vectors)
