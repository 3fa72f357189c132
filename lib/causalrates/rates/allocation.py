"""`best_allocation`: the mix of conditions that rules out the hardest rival fastest for its cost."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalrates.errors import InputError
from causalrates.graphs.dags import Dag, edges_of, model_string
from causalrates.graphs.knowledge import Pairs, edge_matrix
from causalrates.models.linear import Intervention, LinearModel
from causalrates.rates.divergence import Design
from causalrates.rates.reach import explain_unsettled, unsettled
from causalrates.rates.rivals import exchange_rates
from causalrates.rates.search import Rivals, node_terms

MOST_ROUNDS = 1000


@dataclass(frozen=True)
class Allocation:
    """The result of `best_allocation`.

    Attributes:
        table: per condition, its `share` of the rows and its `spend` of the budget, and its `exchange_rate`:
            the observational samples that one of its samples is worth at the optimum.
        exponent: the smallest relevant exponent per unit of cost that the shares reach.
        upper_bound: no allocation does better.
        certificate: the proof. Each row is a rival with fixed parameters, a `weight`, and its divergence per
            unit of cost under each condition. No condition's weighted sum exceeds `upper_bound`.
    """

    table: pd.DataFrame
    exponent: float
    upper_bound: float
    certificate: pd.DataFrame


def wanted_edges(model: LinearModel, edges: Pairs | None) -> Dag:
    """The edges of interest, all by default."""
    present = model.dag
    wanted = present if edges is None else edge_matrix(edges, model.names, "the edges of interest")
    for cause, effect in np.argwhere(wanted & ~present):
        raise InputError(f"The edge of interest {model.names[cause]} -> {model.names[effect]} is not in the model.")
    if not wanted.any():
        raise InputError("There is no edge to settle.")
    return wanted


def _solve_game(cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The spend that maximises the least of the cuts, and the weights over cuts that prove it."""
    from scipy.optimize import linprog

    # With y = spend / value, the game is: minimise Σy subject to every cut reaching 1.
    solution = linprog(np.ones(cuts.shape[1]), -cuts, -np.ones(len(cuts)))
    weights = np.maximum(-solution.ineqlin.marginals, 0.0)
    return np.maximum(solution.x, 0.0) / solution.x.sum(), weights / weights.sum()


def maximise(design: Design, costs: np.ndarray, wanted: Dag, tolerance: float) -> Allocation | None:
    """Cutting planes. A rival with fixed parameters is linear in the spend, and bounds the optimum from above.

    None if no rival that lacks a wanted edge can be ruled out exponentially.
    """
    rivals = Rivals(design, design.checked(None))
    spend = best = np.full(len(costs), 1 / len(costs))
    reached, bound = 0.0, np.inf
    owners: list[Dag] = []
    cuts, weights = np.empty((0, len(costs))), np.empty(0)
    for _ in range(MOST_ROUNDS):
        shares = design.checked(spend / costs)
        nearest = rivals.nearest_wrong(wanted, node_terms(design, shares))
        if nearest is None:
            return None
        binding = [owners[index] for index in np.flatnonzero(weights)]
        fresh = list({rival.tobytes(): rival for rival in [nearest, *binding]}.values())
        slopes = np.maximum([design.log_ratio_moments(rival, shares)[0] / costs for rival in fresh], 0.0)
        if slopes[0] @ spend > reached:
            reached, best = float(slopes[0] @ spend), spend
        owners, cuts = owners + fresh, np.vstack([cuts, slopes])
        proposal, weights = _solve_game(cuts / reached)
        bound = float((weights @ cuts).max())
        if bound <= reached * (1 + tolerance):
            break
        # Stepping only part of the way damps the cuts' zigzag, and keeps every share positive.
        spend = 0.7 * proposal + 0.3 * best
    labels = [each.label for each in design.interventions]
    table = pd.DataFrame({"condition": labels, "share": design.checked(best / costs), "spend": best})
    table["exchange_rate"] = exchange_rates(weights @ cuts * costs, design.interventions)
    active = np.flatnonzero(weights)
    certificate = pd.DataFrame(cuts[active], columns=labels)
    certificate.insert(0, "weight", weights[active])
    certificate.insert(0, "rival", [model_string(owners[index], design.model.names) for index in active])
    return Allocation(table, reached, bound, certificate)


def best_allocation(
    model: LinearModel,
    interventions: Sequence[Intervention],
    costs: Sequence[float] | None = None,
    edges: Pairs | None = None,
    means: str = "shared",
    tolerance: float = 1e-4,
) -> Allocation:
    """Maximise, per unit of cost, the least exponent of the rivals that lack one of `edges`.

    The exponents are those of `concentration`, and so of the textbook model. Rivals that fit the truth under every
    candidate intervention have none, and do not count. For sample sizes, use `plan`.

    Args:
        model: the truth, with up to 16 variables.
        interventions: the candidate conditions: hard interventions, and `Intervention()` for observation.
        costs: of one sample of each; 1 by default.
        edges: the (cause, effect) pairs to settle; by default all of the model's.
        means: as in `concentration`.
        tolerance: the relative gap between the exponent and its upper bound at which to stop.

    Returns:
        An `Allocation`. It extends paper A's best share of observations to any DAG, by Kelley's cutting planes.

    >>> model = LinearModel.from_edges(["a", "b"], [("a", "b", 1.0)], {"a": 4})
    >>> found = best_allocation(model, [Intervention(), Intervention({"a": 0.5})], means="zero", tolerance=1e-8)
    >>> round(found.exponent, 4), found.table["share"].round(3).tolist()
    (0.1912, [0.288, 0.712])
    """
    prices = np.ones(len(interventions)) if costs is None else np.array(costs, dtype=float)
    if not len(prices) or prices.shape != (len(interventions),) or not ((prices > 0) & np.isfinite(prices)).all():
        raise InputError(f"Give one positive cost for each of at least one intervention, not {prices.tolist()}.")
    design, wanted = Design(model, interventions, means), wanted_edges(model, edges)
    if hopeless := unsettled(design, edges_of(wanted)):
        raise InputError(explain_unsettled(design, hopeless))
    found = maximise(design, prices, wanted, tolerance)
    assert found is not None
    return found
