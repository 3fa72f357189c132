"""Model strings for many DAGs at once, copied together from the few families that they share."""

import functools
from typing import Any

import numpy as np
import pyarrow as pa

from causalrates.graphs.dags import family_string
from causalrates.numerics.jit import kernel
from causalrates.numerics.vectors import WIDTH, load, store


def _written(families: np.ndarray, node: int, names: tuple[str, ...]) -> list[bytes]:
    parents = np.unpackbits(families, axis=1, count=len(names), bitorder="little")
    return [family_string(node, np.flatnonzero(row).tolist(), names).encode() for row in parents]


@functools.lru_cache(maxsize=64)
def _every_family(node: int, names: tuple[str, ...]) -> list[bytes]:
    return _written(np.arange(1 << len(names), dtype=np.uint8)[:, None], node, names)


def _families(parents: np.ndarray, node: int, names: tuple[str, ...]) -> tuple[list[bytes], np.ndarray]:
    """The node's families, and which of them each DAG has."""
    if parents.shape[1] == 1:  # one byte indexes a table of all parent sets, with no sorting
        return _every_family(node, names), parents[:, 0]
    distinct, codes = np.unique(parents, axis=0, return_inverse=True)
    return _written(distinct, node, names), codes.ravel()


@kernel
def _joined(text: np.ndarray, starts: np.ndarray, choices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's pieces of the text, one after another, and where each column's string starts.

    Pieces are copied in whole vectors, and the next overwrites the excess. So both texts have a vector to spare.
    """
    offsets = np.zeros(choices.shape[1] + 1, np.int64)
    for dag in range(choices.shape[1]):
        offsets[dag + 1] = offsets[dag]
        for node in range(len(choices)):
            offsets[dag + 1] += starts[choices[node, dag] + 1] - starts[choices[node, dag]]
    joined, end = np.empty(offsets[-1] + WIDTH, np.uint8), 0
    for dag in range(choices.shape[1]):
        for node in range(len(choices)):
            start, stop = starts[choices[node, dag]], starts[choices[node, dag] + 1]
            for at in range(start, stop, WIDTH):
                store(joined, end + at - start, load(text, at))
            end += stop - start
    return joined, offsets


def model_strings(dags: np.ndarray, names: tuple[str, ...]) -> Any:
    """A Series with one string for each of a stack of `packed` DAGs."""
    pieces: list[bytes] = []
    choices = np.empty((len(names), len(dags)), np.uint32)
    for node in range(len(names)):
        families, choices[node] = _families(dags[:, node], node, names)
        choices[node] += len(pieces)
        pieces += families
    text = np.frombuffer(b"".join(pieces) + bytes(WIDTH), np.uint8)
    joined, offsets = _joined(text, np.cumsum([0, *map(len, pieces)]), choices)
    return pa.LargeStringArray.from_buffers(len(dags), pa.py_buffer(offsets), pa.py_buffer(joined)).to_pandas()
