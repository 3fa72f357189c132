"""Log odds against each true edge, for the closest rival, and against the true class; and which edges are sure."""

import math

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.defaults import SURE
from causalrates.graphs.dags import edges_of, from_edges
from causalrates.graphs.equivalence import class_members, essential_graph
from causalrates.graphs.packing import parent_masks
from causalrates.inference.exact.recursion import forward_sums, log_total
from causalrates.inference.exact.tiles import workspace
from causalrates.inference.exact.weights import restrict
from causalrates.numerics.bits import without_bit
from causalrates.numerics.jit import kernel
from causalrates.rates.divergence import Design
from causalrates.rates.search import Rivals
from causalrates.scores.prior import Hyperparameters
from causalrates.scores.textbook import score_table
from causalrates.studies.kind import Evaluator, Outcome
from causalrates.studies.kinds.graph.settings import CLOSEST, OUTSIDE, SURE_OF, GraphSettings
from causalrates.studies.scatters import ScatterCell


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
    weights, space = np.empty(len(dags)), workspace(len(none))
    for replicate in range(len(scatters)):
        table = score_table(Conditions(rows, targeted, means, scatters[replicate]), np.bool_(False), prior)[0]
        for index in range(len(edges)):
            lacking, holding = table.copy(), table.copy()
            restrict(lacking, none, edges[index])
            restrict(holding, edges[index], none)
            odds[index, replicate] = log_total(forward_sums(lacking, space)) - log_total(forward_sums(holding, space))
        # The odds against the class are a small excess over 1, which sums of the size of N would round away.
        for node in range(len(table)):
            table[node] -= table[node, without_bit(dags[0, node], node)]
        for index in range(len(dags)):
            weights[index] = 0.0
            for node in range(len(table)):
                weights[index] += table[node, without_bit(dags[index, node], node)]
        inside = 0.0
        for weight in weights[2:]:
            inside += math.exp(weight)
        excess = max(log_total(forward_sums(table, space)) - math.log(inside), 1e-300)
        odds[-2, replicate] = weights[1]
        odds[-1, replicate] = excess + math.log(-math.expm1(-excess))
    return odds


class LogOdds:
    """The log odds of each outcome, on simulated statistics or on the expected ones."""

    def __init__(self, settings: GraphSettings) -> None:
        model = settings.model
        truth, names = model.dag, model.names
        self._design = design = Design(model, settings.interventions, "zero")
        # The means are known to be zero.
        self._prior = Hyperparameters(settings.prior.alpha, 2.0 * settings.prior.beta, math.inf)
        closest = Rivals(design, settings.shares).nearest_wrong(truth)
        # Nothing contains a complete DAG: its doubt is exponentially small, and is told by its edges.
        complete = len(edges_of(truth)) == math.comb(len(names), 2)
        members = [truth] if complete else class_members(essential_graph(truth, design.targeted))
        self._dags = parent_masks(np.array([truth, truth if closest is None else closest, *members]))
        singles = [from_edges([edge], len(names)) for edge in edges_of(truth)]
        self._edges = parent_masks(np.array(singles, dtype=bool).reshape(-1, *truth.shape))
        self.edge_names = [f"{names[cause]} -> {names[effect]}" for cause, effect in edges_of(truth)]
        self._names = [*self.edge_names, None if closest is None else CLOSEST, None if complete else OUTSIDE]

    def simulated(self, rows: np.ndarray, scatters: np.ndarray) -> dict[str, np.ndarray]:
        """`scatters` has the shape (replicates, conditions, d, d)."""
        odds = _log_odds(rows, self._design.targeted, scatters, self._prior, self._edges, self._dags)
        return {name: values for name, values in zip(self._names, odds, strict=True) if name}

    def expected(self, rows: np.ndarray) -> dict[str, float]:
        """With so many rows in each condition, and no sampling noise."""
        centres = self._design.centres
        moments = self._design.covariances + centres[:, :, None] * centres[:, None, :]
        odds = self.simulated(rows, (rows[:, None, None] * moments)[None])
        return {name: float(values[0]) for name, values in odds.items()}


def evaluator(settings: GraphSettings, cell: ScatterCell) -> Evaluator:
    log_odds = LogOdds(settings)
    centres = log_odds.expected(cell.rows)

    def outcomes(packed: np.ndarray) -> dict[str, Outcome]:
        odds = log_odds.simulated(cell.rows, cell.scatters(packed))
        found = {name: Outcome(odds[name], centre, math.sqrt(1 + abs(centre)) / 4) for name, centre in centres.items()}
        return found | {
            SURE_OF + edge: Outcome(odds[edge] <= math.log((1 - SURE) / SURE)) for edge in log_odds.edge_names
        }

    return outcomes
