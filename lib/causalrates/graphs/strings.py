"""Model strings for many DAGs at once, joined by Arrow from the few families that they share."""

import functools
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causalrates.graphs.dags import family_string


def _written(families: np.ndarray, node: int, names: tuple[str, ...]) -> pa.Array:
    parents = np.unpackbits(families, axis=1, count=len(names), bitorder="little")
    return pa.array([family_string(node, np.flatnonzero(row).tolist(), names) for row in parents], pa.large_string())


@functools.lru_cache(maxsize=64)
def _every_family(node: int, names: tuple[str, ...]) -> pa.Array:
    return _written(np.arange(1 << len(names), dtype=np.uint8)[:, None], node, names)


def _families(parents: np.ndarray, node: int, names: tuple[str, ...]) -> pa.Array:
    if parents.shape[1] == 1:  # one byte indexes a table of all parent sets, with no sorting
        return _every_family(node, names).take(parents[:, 0])
    distinct, codes = np.unique(parents, axis=0, return_inverse=True)
    return _written(distinct, node, names).take(codes.ravel())


def model_strings(dags: np.ndarray, names: tuple[str, ...]) -> Any:
    """A Series with one string for each of a stack of `packed` DAGs."""
    families = [_families(dags[:, node], node, names) for node in range(len(names))]
    return pc.binary_join_element_wise(*families, pa.scalar("", pa.large_string())).to_pandas()
