"""The known graph of `--truth`, matched to the variables by name."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from causalrates.errors import InputError, listed
from causalrates.names import find
from causalrates.reading.graphs import read_graph


def known_graph(path: Path, names: Sequence[str]) -> np.ndarray:
    known, matrix = read_graph(path)
    positions = [find(name, known) for name in names]
    if unknown := [name for name, position in zip(names, positions, strict=True) if position is None]:
        raise InputError(
            f"The known graph {path} lacks {listed(unknown)}. It has {listed(known, 24)}; "
            "match the names with --rename OLD=NEW."
        )
    return matrix[np.ix_(*[np.array(positions)] * 2)]
