"""Random streams that depend on a seed and on names alone, never on cores or shards."""

import hashlib

import numpy as np


def stream(seed: int | None, *keys: int | str) -> np.random.Generator:
    """An independent generator for each seed and sequence of keys."""
    digest = hashlib.sha256(repr(keys).encode()).digest()
    sequence = np.random.SeedSequence(seed, spawn_key=np.frombuffer(digest[:16], "<u4").tolist())
    return np.random.Generator(np.random.SFC64(sequence))
