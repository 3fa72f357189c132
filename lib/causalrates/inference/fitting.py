"""`posterior`: the exact posterior over all DAGs for a user's data."""

import math
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import pandas as pd

from causalrates.data.reduction import statistics_of
from causalrates.data.statistics import Statistics, mean_treatment, standardised
from causalrates.data.tables import Selection
from causalrates.errors import InputError
from causalrates.graphs.dags import Dag, adjacencies, as_dag, from_adjacency, model_string
from causalrates.graphs.enumeration import count_dags
from causalrates.graphs.equivalence import class_members, describe, essential_graph
from causalrates.graphs.knowledge import Knowledge, Pairs
from causalrates.inference.exact.draws import draw_dags
from causalrates.inference.exact.limits import require_feasible
from causalrates.inference.exact.orders import best_dag
from causalrates.inference.exact.summation import THREADS_FROM, DagSum
from causalrates.models.linear import LinearModel, total_effects
from causalrates.numerics.bits import without_bit
from causalrates.numerics.jit import in_parallel
from causalrates.numerics.streams import stream
from causalrates.planning.batches import DECISIVE
from causalrates.progress import Progress, silent
from causalrates.scores.textbook import Prior, restrict, score_table
from causalrates.scores.textbook_parameters import draw_parameters

MOST_SAMPLES = 100_000


class Posterior:
    """The result of `posterior`. In every square table the row is the cause and the column the effect.

    Attributes:
        edges, ancestors: exact probabilities of a direct edge, and of a directed path.
        means: the treatment of the means that was used, "shared" or "per-condition".
        log_bayes_factor: of per-condition against shared means, or None where only one was computed.
    """

    def __init__(
        self,
        statistics: Statistics,
        knowledge: Knowledge,
        means: str,
        prior: Prior,
        standardise: bool,
        progress: Progress,
    ) -> None:
        mean_treatment(means, ("auto", "shared", "per-condition"))
        self.statistics, self.names, self.notes = statistics, statistics.names, statistics.notes
        self.knowledge, self.prior, self._progress = knowledge, prior, progress
        # Working in alphabetical order makes ties and random draws independent of the order of columns.
        self._order = sorted(range(len(self.names)), key=lambda node: (self.names[node].casefold(), self.names[node]))
        self._back = np.argsort(self._order)
        self._sorted = statistics.select(self._order)
        self._conditions = self._sorted.conditions
        self._centres, self._scales = np.zeros(len(self.names)), np.ones(len(self.names))
        if standardise:
            self._conditions, self._centres, self._scales = standardised(self._conditions)

        self.log_bayes_factor: float | None = None
        threaded = len(self.names) >= THREADS_FROM
        if means == "auto" and len(statistics.moments) > 1:
            both = in_parallel(self._forward, ["shared", "per-condition"], threaded)
            self.log_bayes_factor = both[1][1] - both[0][1]
            self.means = "per-condition" if self.log_bayes_factor > DECISIVE else "shared"
            self._sum, self._log_total = both[self.means == "per-condition"]
            del both
            sole = self._sum.run_backward()
        else:
            self.means = "shared" if means == "auto" else means
            table, empty = self._scores(self.means)
            self._sum = DagSum(table, progress)
            passes = [self._sum.run_forward, self._sum.run_backward]
            total, sole = in_parallel(lambda run: run(), passes, threaded)  # type: ignore[operator]
            self._log_total = total + empty
        self.edges, self.ancestors = (self._labelled(self._unsort(each)) for each in self._sum.marginals(sole))

    def __repr__(self) -> str:
        return f"Posterior with {self.means} means. Edge probabilities:\n{self.edges.round(3)}"

    def _sort(self, matrix: np.ndarray) -> np.ndarray:
        return matrix[..., self._order, :][..., self._order]

    def _unsort(self, matrix: np.ndarray) -> np.ndarray:
        return matrix[..., self._back, :][..., self._back]

    def _labelled(self, matrix: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(matrix, pd.Index(self.names, name="cause"), pd.Index(self.names, name="effect"))

    def _restricted(self, table: np.ndarray) -> np.ndarray:
        if self.knowledge:
            matrices = self.knowledge.required, self.knowledge.forbidden
            restrict(table, *(np.array(from_adjacency(self._sort(matrix))) for matrix in matrices))
        return table

    def _scores(self, means: str) -> tuple[np.ndarray, float]:
        table, empty = score_table(self._conditions, means == "per-condition", self.prior.hyperparameters)
        return self._restricted(table), empty

    def _forward(self, means: str) -> tuple[DagSum, float]:
        table, empty = self._scores(means)
        total = DagSum(table, self._progress)
        return total, empty + total.run_forward(self._progress if means == "shared" else silent)

    @cached_property
    def log_evidence(self) -> float:
        """The log marginal likelihood of the (standardised) data, under the normalised prior over DAGs."""
        if not self.knowledge:
            return self._log_total - count_dags(len(self.names), self.prior.edge_odds)
        sizes = np.bitwise_count(np.arange(1 << (len(self.names) - 1)))
        table = np.tile(sizes * math.log(self.prior.edge_odds), (len(self.names), 1))
        return self._log_total - DagSum(self._restricted(table)).run_forward(self._progress)

    def log_probabilities(self, dags: Sequence[str | Dag]) -> np.ndarray:
        """The log posterior probability of each DAG."""
        table, empty = self._scores(self.means)
        masks = np.array([as_dag(dag, self.names) for dag in dags])
        parents = (1 << np.arange(len(table))) @ self._sort(adjacencies(masks))
        columns = without_bit.py_func(parents, np.arange(len(table)))
        return table[np.arange(len(table)), columns].sum(axis=1) + (empty - self._log_total)

    @cached_property
    def _best(self) -> tuple[Dag, np.ndarray]:
        found = tuple(best_dag(self._scores(self.means)[0]).tolist())
        graph = essential_graph(found, self._sorted.targets, self._sort(self.knowledge.fixed_directions))
        # The members of a class tie, so rounding would otherwise choose among them.
        first = adjacencies(np.array(next(class_members(graph))))
        return from_adjacency(self._unsort(first)), self._unsort(graph)

    @property
    def best_parents(self) -> Dag:
        return self._best[0]

    @property
    def best_dag(self) -> str:
        """A most probable DAG, as a model string."""
        return model_string(self.best_parents, self.names)

    @property
    def best_class(self) -> str:
        """Its interventional equivalence class, with `--` for an edge that these data cannot direct."""
        return describe(self._best[1], self.names)

    def _draw(self, count: int, seed: int) -> np.ndarray:
        if not 1 <= count <= MOST_SAMPLES:
            raise InputError(f"Between 1 and {MOST_SAMPLES} samples can be drawn at a time, not {count}.")
        return draw_dags(self._sum.sums, count, stream(seed, "dags"), self._progress)

    def sample_models(self, count: int, seed: int = 0) -> LinearModel:
        """Independent draws of a DAG with its parameters, in the data's units, as one stack of models."""
        weights, variances, intercepts = draw_parameters(
            self._conditions,
            self.means == "per-condition",
            self.prior.hyperparameters,
            self._draw(count, seed),
            stream(seed, "parameters"),
        )
        weights *= self._scales / self._scales[:, None]
        intercepts = self._centres + self._scales * intercepts - self._centres @ weights
        variances *= self._scales**2
        return LinearModel(self.names, self._unsort(weights), variances[:, self._back], intercepts[:, self._back])

    def sample(self, count: int, seed: int = 0) -> list[str]:
        """Independent exact draws of a DAG, as model strings."""
        graphs = self._unsort(adjacencies(self._draw(count, seed)))
        return list(map(partial(model_string, names=self.names), map(from_adjacency, graphs)))

    def effects(self, level: float = 0.95, samples: int = 2000, seed: int = 0) -> pd.DataFrame:
        """The change in each effect when a cause is set one unit higher, averaged over DAGs."""
        return self.summarise_effects(self.sample_models(samples, seed), level)

    def summarise_effects(self, models: LinearModel, level: float) -> pd.DataFrame:
        """`effects`, from draws that `sample_models` has made."""
        if not 0 < level < 1:
            raise InputError(f"level must lie between 0 and 1, not {level}.")
        causes, effects = np.nonzero(~np.eye(len(self.names), dtype=bool))
        draws = total_effects(models.weights)[:, causes, effects]
        lower, median, upper = np.quantile(draws, [(1 - level) / 2, 0.5, (1 + level) / 2], axis=0)
        names = np.array(self.names, dtype=object)
        pairs = {"cause": names[causes], "effect": names[effects]}
        chance = {"ancestor_probability": self.ancestors.to_numpy()[causes, effects]}
        return pd.DataFrame(pairs | chance | {"mean": draws.mean(0), "median": median, "lower": lower, "upper": upper})


def posterior(
    frame: pd.DataFrame | Statistics,
    target: str | None = None,
    condition: str | None = None,
    means: str = "auto",
    forbidden: Pairs = (),
    required: Pairs = (),
    *,
    tiers: Pairs = (),
    prior: Prior | None = None,
    columns: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    log: bool = False,
    standardise: bool = True,
    progress: Progress = silent,
) -> Posterior:
    """The exact posterior over all DAGs on up to 24 variables, under the BGe score.

    Args:
        target: the column whose cells name the variables that were set in that row, joined by + or a comma.
        condition: the column that labels conditions; without it each set of targets is one.
        means: "shared" by all conditions, "per-condition", or "auto" to let a Bayes factor of 100 decide.
        forbidden, required: (cause, effect) pairs.
        tiers: lists of names, earliest first. No edge runs from a later tier to an earlier one.
        standardise: False applies the prior to the columns as they are, and makes the result depend on units.

    >>> rng = np.random.default_rng(0)
    >>> a, b = rng.normal(size=(2, 200))
    >>> posterior(pd.DataFrame({"a": a, "b": b, "c": a + b + rng.normal(size=200)})).best_dag
    '[a][b][c|a:b]'
    """
    statistics = statistics_of(frame, Selection(target, condition, columns, ignore, log), require_feasible)
    knowledge = Knowledge.of(statistics.names, required, forbidden, tiers)
    return Posterior(statistics, knowledge, means, prior or Prior(), standardise, progress)
