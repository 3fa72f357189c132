"""Model strings for up to millions of DAGs, written straight into one Arrow buffer."""

import functools
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from causalrates.graphs.dags import family_string
from causalrates.numerics.jit import kernel


@functools.lru_cache(maxsize=4096)
def _family_bytes(node: int, parents: int, names: tuple[str, ...]) -> bytes:
    return family_string(node, parents, names).encode()


@kernel
def _concatenate(
    codes: np.ndarray, firsts: np.ndarray, starts: np.ndarray, letters: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Row by row, join the pieces firsts[column] + codes[row, column]. Returns the offsets and the text."""
    offsets = np.zeros(len(codes) + 1, dtype=np.int64)
    for row in range(len(codes)):
        end = offsets[row]
        for column in range(len(firsts)):
            piece = np.uint64(firsts[column] + codes[row, column])
            end += starts[piece + np.uint64(1)] - starts[piece]
        offsets[row + 1] = end
    text, position = np.empty(offsets[-1] + 16, dtype=np.uint8), 0
    for row in range(len(codes)):
        for column in range(len(firsts)):
            piece = np.uint64(firsts[column] + codes[row, column])
            start, length = starts[piece], starts[piece + np.uint64(1)] - starts[piece]
            # Whole strides are copied; the next piece overwrites what runs over.
            for stride in range(0, length, 16):
                for index in range(16):
                    text[np.uint64(position + stride + index)] = letters[np.uint64(start + stride + index)]
            position += length
    return offsets, text


def model_strings(dags: np.ndarray, names: tuple[str, ...]) -> Any:
    """One per row of parent masks."""
    if dags.dtype == np.uint8:
        codes, masks = dags, [range(1 << len(names))] * len(names)
    else:
        columns, masks = zip(*map(pd.factorize, dags.T), strict=True)  # type: ignore[assignment]
        codes = np.column_stack(columns)
    pieces = [_family_bytes(node, int(mask), names) for node, own in enumerate(masks) for mask in own]
    firsts, starts = (np.cumsum([0, *map(len, parts)]) for parts in (masks[:-1], pieces))
    offsets, text = _concatenate(codes, firsts, starts, np.frombuffer(b"".join(pieces) + bytes(16), dtype=np.uint8))
    return pa.LargeStringArray.from_buffers(len(dags), pa.py_buffer(offsets), pa.py_buffer(text)).to_pandas()
