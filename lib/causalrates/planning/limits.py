"""What very many rows would settle, and how fast. Both come from the planned analysis itself, on population moments.

The exponents of `rates` are those of the textbook model. The adaptive one lets intercepts move between conditions at
a cost that grows only as log N, so it settles more slowly, and settles by shifts what those exponents do not cover.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from causalrates.data.statistics import Moments
from causalrates.graphs.dags import Edge, from_edges
from causalrates.graphs.knowledge import Knowledge
from causalrates.inference.exact.weights import weighed
from causalrates.inference.protocol import GraphPrior
from causalrates.models.linear import OBSERVATION, Intervention, LinearModel
from causalrates.planning.batches import sum_over_dags
from causalrates.planning.menu import Menu
from causalrates.planning.simulation import Counts, Problem

SIZES = (10**9, 10**6, 10**3)  # of each condition. A misread knock-down can settle at one and fail at a larger
RATE_ROWS = 1e9  # in all, at which exponents are read
LEAST_EXPONENT = 1e-8  # per row. Rounding, and the next term of the log odds, stay well below it


def _population_moments(problem: Problem, truths: LinearModel, rows: np.ndarray) -> dict[int, Moments]:
    """Of each experiment that has rows, without sampling noise."""
    laws = {index: problem.law(truths, index) for index in np.flatnonzero(rows).tolist()}
    return {index: Moments(rows[index], law.mean, (rows[index] - 1) * law.covariance) for index, law in laws.items()}


def _unsettled(problem: Problem, truths: LinearModel, selections: Sequence[np.ndarray]) -> np.ndarray:
    """For each model (row) and pair, whether it stays below the probability under each selection of experiments."""
    models = len(truths.weights) if truths.weights.ndim > 2 else 1
    unsettled = np.ones((models, len(problem.pairs)), dtype=bool)
    for size in SIZES:
        for selected in selections:
            moments = _population_moments(problem, truths, size * selected)
            unsettled &= ~(problem.probabilities(moments, truths, models, temper=False) >= problem.probability)
            if not unsettled.any():
                return unsettled
    return unsettled


def _remedies(problem: Problem, truth: LinearModel, selected: np.ndarray, stuck: Sequence[int]) -> list[str]:
    """For each of these pairs, what would settle it beside the selected experiments. `truth` is a stack of one."""
    allowed = [each for each, chosen in zip(problem.interventions, selected, strict=True) if chosen]

    def left_with(interventions: list[Intervention]) -> np.ndarray:
        wider = replace(problem, interventions=[OBSERVATION, *interventions])
        return np.asarray(_unsettled(wider, truth, [np.ones(len(wider.interventions))])[0])

    law, left = truth.take(0).law(), {}
    for node, name in enumerate(problem.names):
        deviation = math.sqrt(law.covariance[node, node])
        setting = Intervention({name: law.mean[node] + 2 * deviation}, deviation / 2)
        left[name] = left_with([*(each for each in allowed if node not in each.targets(problem.names)), setting])
    left_by_watching, remedies = left_with(allowed), []
    for pair in stuck:
        targets = [name for name in problem.names if not left[name][pair]]
        if not left_by_watching[pair]:
            remedies.append("Observational samples would.")
        elif not targets:
            remedies.append("It is too weak for any to detect.")
        elif any(set(targets) & set(each.target_names) for each in allowed):
            remedies.append(f"Setting {' or '.join(targets)} to values well away from the usual ones would.")
        else:
            remedies.append(f"An intervention on {' or '.join(targets)} would.")
    return remedies


def obstacle(problem: Problem, menu: Menu, truths: LinearModel, power: float) -> str:
    """Why, in more of these models than the power allows, no number of samples settles some pair; or else nothing."""
    selections = menu.largest_selections()
    unsettled = _unsettled(problem, truths, selections)
    if unsettled.any(axis=1).mean() <= 1 - power:
        return ""
    found = [tuple(np.flatnonzero(row).tolist()) for row in unsettled]
    ((stuck, _),) = Counter(filter(None, found)).most_common(1)
    truth = truths.take(slice(found.index(stuck), found.index(stuck) + 1))
    sentences = [
        f"No allowed experiment can settle {problem.labels[pair]}. {remedy}"
        for pair, remedy in zip(stuck, _remedies(problem, truth, selections[0], stuck), strict=True)
    ]
    return " ".join(sentences)


def _log_odds(table: np.ndarray, edges: Sequence[Edge]) -> np.ndarray:
    """Of each edge, from two sums over DAGs, since its probability has long been rounded to 1."""
    nothing, restricted = np.zeros((len(table), len(table)), dtype=bool), []
    for edge in edges:
        marked = from_edges([edge], len(table))
        for knowledge in (Knowledge(marked, nothing), Knowledge(nothing, marked)):
            restricted.append(weighed(table.copy(), GraphPrior(1.0, knowledge)))
    with_edge, without = sum_over_dags(np.array(restricted))[1].reshape(-1, 2).T
    return np.asarray(with_edge - without)


def exponents(problem: Problem, truth: LinearModel, counts: Counts) -> np.ndarray:
    """For each pair, the growth of its true edge's log odds per row, at these shares of the rows.

    It is 0 where the doubt falls only as a power of the rows, as it does where the truth has no edge.
    `truth` is one model, or a stack of one.
    """
    dag, found = truth.take(0).dag, np.zeros(len(problem.pairs))
    knowledge = problem.analysis.graph_prior.knowledge
    edges = {index: edge for index, pair in enumerate(problem.pairs) for edge in (pair, pair[::-1]) if dag[edge]}
    found[[index for index, edge in edges.items() if knowledge.required[edge]]] = np.inf
    edges = {index: edge for index, edge in edges.items() if not knowledge.required[edge]}
    shares, log_odds = np.divide(counts, sum(counts)), []
    for multiple in (1, 2, 4):
        moments = _population_moments(problem, truth, multiple * RATE_ROWS * shares)
        table = problem.analysis.log_weights(problem.batch(moments, 1))[0]
        if not edges or np.isnan(table).any():
            return found
        log_odds.append(_log_odds(table, list(edges.values())))
    # The log odds are exponent · N + power · log N + a constant, and this difference leaves only the first.
    slopes = (log_odds[2] - 2 * log_odds[1] + log_odds[0]) / RATE_ROWS
    found[list(edges)] = np.where(slopes > LEAST_EXPONENT, slopes, 0.0)
    return found
