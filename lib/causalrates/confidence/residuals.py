"""The checks that need rows: curvature, and noise that differs between conditions. Both withstand heavy tails.

Each condition has slopes of its own here, so that a change of slope is taken for neither.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalrates.confidence.departures import FEWEST_DEGREES, DepartureTest, contrasts
from causalrates.data.dataset import Dataset
from causalrates.graphs.dags import Dag, ancestry

MOST_ROWS = 20_000  # larger data are thinned evenly to about so many
MOST_PRODUCTS = 2e8  # and further, where rows times pairs of variables would be more
FEWEST_KEPT = 200  # rows of a condition that thinning spares
MOST_CURVED = 30  # conditions, the largest, in which curvature is looked for
CLIP = 2.0  # standard deviations, past which a residual counts no further

Rows = dict[int, np.ndarray]  # by condition, largest first: its variables and covariates, centred within it


def _centred(values: np.ndarray) -> np.ndarray:
    shifted = values - values[0]  # so that a constant comes out as exactly zero
    return shifted - shifted.mean(axis=0)


def _standardised(values: np.ndarray) -> np.ndarray:
    centred = _centred(values)
    return centred / np.where(centred.any(axis=0), centred.std(axis=0), 1.0)


def rows_of(dataset: Dataset) -> Rows:
    """The centred rows of the conditions that have enough. It is empty for a data set without rows."""
    statistics = dataset.statistics
    sizes = statistics.conditions.rows.astype(int)
    largest_first = np.argsort(-sizes, kind="stable").tolist()
    pieces: dict[int, list[np.ndarray]] = {index: [] for index in largest_first if sizes[index] > FEWEST_DEGREES}
    if dataset.blocks is None or not pieces:
        return {}
    share = min(MOST_ROWS, MOST_PRODUCTS / len(statistics.names) ** 2) / statistics.rows
    steps, seen = np.ceil(sizes / np.maximum(share * sizes, FEWEST_KEPT)).astype(int), np.zeros_like(sizes)
    for index, values, _, _ in dataset.blocks():
        if index in pieces:
            pieces[index].append(values[-seen[index] % steps[index] :: steps[index]].copy())
            seen[index] += len(values)
    return {index: _centred(np.concatenate(own)) for index, own in pieces.items()}


def _basis(table: np.ndarray, dag: Dag, node: int) -> np.ndarray | None:
    """Orthonormal columns that span a node's parents and the covariates, or None if they leave too few rows."""
    regressors = _standardised(np.hstack([table[:, np.flatnonzero(dag[:, node])], table[:, len(dag) :]]))
    vectors, lengths, _ = np.linalg.svd(regressors, full_matrices=False)
    basis = vectors[:, lengths > 1e-6]
    return basis if len(table) - 1 - basis.shape[1] >= max(FEWEST_DEGREES, 2 * basis.shape[1]) else None


def _unexplained(basis: np.ndarray, values: np.ndarray) -> np.ndarray:
    return values - basis @ (basis.T @ values)


def _two_sided(scores: np.ndarray) -> np.ndarray:
    from scipy.special import ndtr

    return 2 * ndtr(-abs(scores))


def _curvature_sums(table: np.ndarray, targeted: np.ndarray, dag: Dag, below: np.ndarray) -> np.ndarray:
    """One condition's scores and their variances. Each has the axes node, shape (bend or saturation) and other."""
    values, sums = _standardised(table[:, : len(dag)]), np.zeros((2, len(dag), 2, len(dag)))
    bases = {node: basis for node in range(len(dag)) if (basis := _basis(table, dag, node)) is not None}
    residuals = np.zeros_like(values)
    for node, basis in bases.items():
        residuals[:, node] = _unexplained(basis, values[:, node])
    residuals = _standardised(residuals)
    bends, residual_bends = (_centred(np.sqrt(1 + each**2)) for each in (values, residuals))
    saturations, clipped = _centred(np.tanh(values)), _centred(residuals.clip(-CLIP, CLIP))
    for node in bases.keys() & np.flatnonzero(~targeted).tolist():
        basis, parents = bases[node], np.flatnonzero(dag[:, node])
        noise, kept_share = _unexplained(basis, clipped[:, node]), 1 - (1 + basis.shape[1]) / len(table)
        for shape, (others, columns) in enumerate(
            [(slice(None), np.where(below[node], residual_bends, bends)), (parents, saturations[:, parents])]
        ):
            curves = _unexplained(basis, columns)
            curves *= (curves**2).mean(axis=0) > 1e-12  # a variable with two values has no shape but the line
            sums[:, node, shape, others] = noise @ curves, noise**2 @ curves**2 / kept_share  # type: ignore[index]
        sums[:, node, :, node] = 0
    return sums


def curvature_checks(rows: Rows, targets: np.ndarray, dag: Dag) -> Iterator[DepartureTest]:
    """Whether a node's residual follows a bend in another variable, or a saturation in a parent.

    A residual is independent of the node's non-descendants, and of the residuals of its descendants. Each score is
    divided by its own standard error, so that it holds its level when the noise is not Gaussian or not constant.
    The checks are many, so they come with Bonferroni's adjustment, and only those that it leaves below 1.
    """
    below, sums = ancestry(dag), np.zeros((2, len(dag), 2, len(dag)))
    for index in list(rows)[:MOST_CURVED]:
        sums += _curvature_sums(rows[index], targets[index], dag, below)
    used = sums[1] > 0
    scores = sums[0][used] / np.sqrt(sums[1][used])
    p_values, places = _two_sided(scores) * len(scores), np.argwhere(used)
    for index in np.flatnonzero(p_values < 1).tolist():
        yield DepartureTest(float(p_values[index]), abs(scores[index]), int(places[index, 0]), int(places[index, 2]))


def _against_the_rest(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The z-score of each consecutive part's mean, were the values shuffled."""
    sums = np.add.reduceat(values - values.mean(), np.cumsum(sizes) - sizes)
    return sums / np.sqrt(sizes * (1 - sizes / len(values)) * (values.var(ddof=1) or 1.0))


def noise_checks(rows: Rows, targets: np.ndarray, dag: Dag) -> Iterator[DepartureTest]:
    """Each condition's noise against that of the rest, by the residuals' distances from their median.

    Their ranks (Fligner and Killeen) are misled by tied values, such as many zeros, and their sizes (Brown and
    Forsythe) by a few wild ones. So both must agree.
    """
    from scipy.special import ndtri

    for node in range(len(dag)) if len(rows) > 1 else ():
        distances = {}
        for index, table in sorted(rows.items()):
            if not targets[index, node] and (basis := _basis(table, dag, node)) is not None:
                residuals = _unexplained(basis, table[:, node]) / np.sqrt(1 - (1 + basis.shape[1]) / len(table))
                distances[index] = abs(residuals - np.median(residuals))
        if len(distances) < 2:
            continue
        used, sizes = list(distances), np.array([len(own) for own in distances.values()])
        pooled = np.concatenate(list(distances.values()))
        by_rank = _against_the_rest(ndtri((1 + pd.Series(pooled).rank().to_numpy() / (len(pooled) + 1)) / 2), sizes)
        by_size = _against_the_rest(pooled, sizes)
        scores = np.where(by_rank * by_size > 0, np.sign(by_size) * np.minimum(abs(by_rank), abs(by_size)), 0.0)
        p_values = _two_sided(scores)
        for place, against in contrasts(used, targets):
            yield DepartureTest(
                p_values[place], abs(scores[place]), node, None, used[place], against, scores[place] > 0
            )
