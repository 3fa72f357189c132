"""Sufficient statistics of two-variable data, in the columns S1, S2, S12 of (16) and (26)."""

import math
from collections.abc import Sequence

import numpy as np

from causalrates.bivariate.structures import check_counts, design, model
from causalrates.errors import InputError
from causalrates.models.sampling import draw_scatter
from causalrates.numerics.streams import stream

Seed = int | np.random.Generator | None


def _generator(seed: Seed) -> np.random.Generator:
    return seed if isinstance(seed, np.random.Generator) else stream(seed)


def simulate(
    structure: str, w: float, variances: Sequence[float], y: float, n: int, m: int, replicates: int, seed: Seed
) -> tuple[np.ndarray, np.ndarray]:
    """Draw the sufficient statistics of data sets, at a cost that does not depend on their rows.

    Args:
        structure: "S1", "S2" or "S3".
        w: The weight of the edge. S3 ignores it.
        variances: The noise variances (τ1², τ2²).
        y: The value of the intervention do(X2 = y).
        n: The number of observational rows.
        m: The number of interventional rows.
        replicates: The number of data sets.
        seed: A whole number, a generator, or None for fresh numbers.

    Returns:
        `sx` and `sy`: Σx₁², Σx₂² and Σx₁x₂ over the observational rows and over the interventional ones.
        Each has shape (replicates, 3).

    Example:
        >>> sx, sy = simulate("S1", 1.0, [1, 1], 1.5, n=10**9, m=4, replicates=5, seed=1)
        >>> sx.shape, float(sy[0, 1])
        ((5, 3), 9.0)

    Source:
        Paper A, equations (16) and (26).
    """
    check_counts(n, m)
    if replicates < 0 or not math.isfinite(y):
        raise InputError(f"replicates must be at least 0 and y finite, not {replicates} and {y}.")
    truth, rng = model(structure, w, variances), _generator(seed)
    sx, sy = (
        draw_scatter(rng, truth.law(condition), int(rows), int(replicates)).T
        for condition, rows in zip(design(y), (n, m), strict=True)
    )
    return sx, sy


def simulate_paths(
    structure: str,
    w: float,
    variances: Sequence[float],
    y: float,
    n: Sequence[int],
    m: Sequence[int],
    replicates: int,
    seed: Seed,
) -> tuple[np.ndarray, np.ndarray]:
    """As `simulate`, for data sets that grow: each step keeps the rows of the one before.

    Args:
        structure: "S1", "S2" or "S3".
        w: The weight of the edge. S3 ignores it.
        variances: The noise variances (τ1², τ2²).
        y: The value of the intervention do(X2 = y).
        n: The number of observational rows at each step.
        m: The number of interventional rows at each step.
        replicates: The number of data sets.
        seed: A whole number, a generator, or None for fresh numbers.

    Returns:
        `sx` and `sy`, each of shape (steps, replicates, 3).

    Example:
        >>> sx, sy = simulate_paths("S1", 1.0, [1, 1], 2, n=[10, 20], m=[1, 3], replicates=1, seed=1)
        >>> sy[:, 0, 1].round(6).tolist()
        [4.0, 12.0]

    Source:
        Paper A, equations (16) and (26).
    """
    if len(n) != len(m) or (np.diff([n, m]) < 0).any():
        raise InputError("Along a path n and m must be equally long, and neither may shrink.")
    rng = _generator(seed)
    steps = np.diff([n, m], prepend=0).T
    paths = np.cumsum([simulate(structure, w, variances, y, dn, dm, replicates, rng) for dn, dm in steps], axis=0)
    return paths[:, 0], paths[:, 1]
