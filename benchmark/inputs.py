"""Files for the product to read."""

import json
from pathlib import Path

import numpy as np


def betas_file(folder: Path, count: int, total: float = 10) -> Path:
    """A rising table of β that sums to about `total`, so that every length gives the same curve."""
    path = folder / f"betas-{count}-{total}.json"
    path.write_text(json.dumps({"betas": (np.linspace(0.01, 2, count) * total / count).tolist()}))
    return path
