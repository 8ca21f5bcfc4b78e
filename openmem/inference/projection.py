"""A learnt linear map of the default embedder's vectors, under which a change lies near the fact that it changes."""

import numpy as np
from numpy.typing import NDArray

from openmem.errors import ModelFailed
from openmem.inference.embedder import REPOSITORY
from openmem.inference.encoder import WEIGHTS


def project(vectors: NDArray[np.float32], embedder: str) -> NDArray[np.float32]:
    """Return unit vectors, or zeros for zeros. Another embedder's keep their direction. Raises ModelFailed."""
    if embedder == REPOSITORY:
        try:
            vectors = vectors @ np.load(WEIGHTS / "projection.npy").astype(np.float32)
        except (EOFError, OSError, ValueError) as error:
            raise ModelFailed(f"The judge could not run ({type(error).__name__}); install OpenMem again.") from None
    units: NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return units
