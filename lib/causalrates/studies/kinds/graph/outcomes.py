"""Log odds against each true edge, for the closest rival, and against the true equivalence class."""

import math

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.graphs.dags import edges_of, from_edges
from causalrates.graphs.equivalence import class_members, essential_graph
from causalrates.graphs.packing import parent_masks
from causalrates.inference.exact.recursion import forward_sums, log_total
from causalrates.inference.exact.weights import restrict
from causalrates.models.sampling import unpack
from causalrates.numerics.bits import without_bit
from causalrates.numerics.jit import kernel
from causalrates.rates.divergence import Design
from causalrates.rates.search import Rivals
from causalrates.scores.prior import Hyperparameters
from causalrates.scores.textbook import score_table
from causalrates.studies.kind import Evaluator, Outcome
from causalrates.studies.kinds.graph.settings import GraphSettings
from causalrates.studies.scatters import ScatterCell

CLOSEST, OUTSIDE = "closest rival", "outside the class"


@kernel
def _log_odds(
    rows: np.ndarray,
    targeted: np.ndarray,
    scatters: np.ndarray,
    prior: Hyperparameters,
    edges: np.ndarray,
    dags: np.ndarray,
) -> np.ndarray:
    """`dags` holds the truth, the closest rival, and then the truth's class. Returns a row per outcome."""
    odds = np.empty((len(edges) + 2, len(scatters)))
    means, none = np.zeros(targeted.shape), np.zeros(targeted.shape[1], dtype=np.int64)
    weights = np.empty(len(dags))
    for replicate in range(len(scatters)):
        table = score_table(Conditions(rows, targeted, means, scatters[replicate]), np.bool_(False), prior)[0]
        for index in range(len(edges)):
            lacking, holding = table.copy(), table.copy()
            restrict(lacking, none, edges[index])
            restrict(holding, edges[index], none)
            odds[index, replicate] = log_total(forward_sums(lacking)) - log_total(forward_sums(holding))
        for index in range(len(dags)):
            weights[index] = 0.0
            for node in range(len(table)):
                weights[index] += table[node, without_bit(dags[index, node], node)]
        whole, inside = log_total(forward_sums(table)), 0.0
        for weight in weights[2:]:
            inside += math.exp(weight - weights[0])
        excess = max(whole - weights[0] - math.log(inside), 1e-300)
        odds[-2, replicate] = weights[1] - weights[0]
        odds[-1, replicate] = excess + math.log(-math.expm1(-excess))
    return odds


def evaluator(settings: GraphSettings, cell: ScatterCell) -> Evaluator:
    model, interventions, shares = settings.model, settings.interventions, settings.shares
    design, truth, names = Design(model, interventions, "zero"), model.dag, model.names
    prior = Hyperparameters(settings.prior.alpha, 2.0 * settings.prior.beta, math.inf)  # the means are known to be zero
    closest = Rivals(design, shares).nearest_wrong(truth)
    # Nothing contains a complete DAG: its doubt is exponentially small, and is told by its edges.
    complete = len(edges_of(truth)) == math.comb(len(names), 2)
    members = [truth] if complete else class_members(essential_graph(truth, design.targeted))
    dags = parent_masks(np.array([truth, truth if closest is None else closest, *members]))
    singles = [from_edges([edge], len(names)) for edge in edges_of(truth)]
    edges = parent_masks(np.array(singles, dtype=bool).reshape(-1, *truth.shape))
    labels = [f"{names[cause]} -> {names[effect]}" for cause, effect in edges_of(truth)]
    labels += ["" if closest is None else CLOSEST, "" if complete else OUTSIDE]
    rows = cell.rows
    moments = design.covariances + design.centres[:, :, None] * design.centres[:, None, :]
    centres = _log_odds(rows, design.targeted, (rows[:, None, None] * moments)[None], prior, edges, dags)[:, 0]

    def outcomes(packed: np.ndarray) -> dict[str, Outcome]:
        scatters = np.stack([unpack(part) for part in np.split(packed, len(rows))], axis=1)
        odds = _log_odds(rows, design.targeted, scatters, prior, edges, dags)
        return {
            label: Outcome(values, float(centre), math.sqrt(1 + abs(centre)) / 4)
            for label, values, centre in zip(labels, odds, centres, strict=True)
            if label
        }

    return outcomes
