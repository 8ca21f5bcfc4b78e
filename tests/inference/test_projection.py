import numpy as np
import pytest

from openmem.errors import ModelFailed
from openmem.inference import projection
from openmem.inference.embedder import REPOSITORY
from openmem.inference.projection import project

VECTORS = np.stack([np.arange(384), np.zeros(384)]).astype(np.float32)
DIRECTION = VECTORS[0] / np.linalg.norm(VECTORS[0])


def test_the_default_embedders_vectors_are_turned_and_zeros_stay_zeros():
    turned, zeros = project(VECTORS, REPOSITORY)
    assert (np.linalg.norm(turned), zeros.any()) == (pytest.approx(1), False)
    assert 0.3 < turned @ DIRECTION < 0.99


def test_another_embedders_vectors_keep_their_direction():
    assert project(VECTORS, "ollama:all-minilm")[0] == pytest.approx(DIRECTION)


def test_a_damaged_file_is_a_failure_with_a_remedy(tmp_path, monkeypatch):
    (tmp_path / "projection.npy").write_text("cut short")
    monkeypatch.setattr(projection, "WEIGHTS", tmp_path)
    with pytest.raises(ModelFailed, match="install OpenMem again"):
        project(VECTORS, REPOSITORY)
