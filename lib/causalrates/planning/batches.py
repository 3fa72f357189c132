"""The analysis of many small data sets in one call, from the same kernels as `posterior`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from causalrates.data.statistics import Conditions, standardised
from causalrates.graphs.knowledge import Knowledge
from causalrates.inference.exact.recursion import backward, forward_sums, log_total, marginals
from causalrates.inference.exact.tiles import workspace
from causalrates.inference.exact.weights import weighed
from causalrates.inference.fitting import DEFAULT_MEANS
from causalrates.inference.protocol import GraphPrior
from causalrates.inference.result import Posterior
from causalrates.numerics.jit import helper, kernel
from causalrates.scores.adaptive.evidence import fill_mixture, size_terms
from causalrates.scores.adaptive.readings import readings_of
from causalrates.scores.adaptive.score import sparse_edge_odds
from causalrates.scores.adaptive.spreads import INTERCEPT_SPREADS, widest_spread
from causalrates.scores.prior import Hyperparameters, Prior
from causalrates.scores.textbook import DECISIVE, score_table

SCORES_AT_ONCE = 1 << 16  # so that the tables stay in the processor's cache


@helper
def _replicate(batch: Conditions, index: int, rescale: bool) -> tuple[Conditions, bool]:
    """One data set of a batch as the score takes it, and whether all of its variables vary."""
    raw = Conditions(batch.rows, batch.targeted, batch.means[index], batch.scatters[index])
    conditions, _, scales = standardised(raw)
    all_vary = True
    for scale in scales:
        all_vary &= scale > 0
    return conditions if rescale else raw, all_vary


@kernel
def _fill_adaptive(
    batch: Conditions,
    rescale: bool,
    share: float,
    covariates: np.ndarray,
    spreads: np.ndarray,
    prior: Hyperparameters,
    tables: np.ndarray,
) -> None:
    for index in range(len(tables)):
        conditions, all_vary = _replicate(batch, index, rescale)
        if all_vary:
            rows, targeted, means, scatters = conditions
            conditions = Conditions(share * rows, targeted, means, share * scatters)
            widest = widest_spread(conditions)
            for node in range(tables.shape[1]):
                readings = readings_of(conditions, node, covariates, spreads, widest)
                fill_mixture(readings, node, size_terms(readings, node, prior)[0], tables[index, node])


@kernel
def _fill_textbook(
    batch: Conditions, rescale: bool, per_condition: bool, prior: Hyperparameters, tables: np.ndarray
) -> np.ndarray:
    """Returns the log evidence of the empty DAG in each data set."""
    baselines = np.zeros(len(tables))
    for index in range(len(tables)):
        conditions, all_vary = _replicate(batch, index, rescale)
        if all_vary:
            table, baselines[index] = score_table(conditions, per_condition, prior)
            for node in range(len(table)):
                for column in range(table.shape[1]):
                    tables[index, node, column] = table[node, column]
    return baselines


@kernel
def sum_over_dags(tables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each table of log weights, which is overwritten: the edge probabilities and the log of the sum.

    Both are NaN for a table of NaN.
    """
    count, variables, columns = tables.shape
    edges, log_totals = np.zeros((count, variables, variables)), np.empty(count)
    ancestors, only_source = np.zeros((variables, variables)), np.zeros((variables, columns))
    space = workspace(variables)
    blocks = np.arange(2 * columns // len(space.of_tile) - 1, -1, -1)
    for index in range(count):
        if np.isnan(tables[index, 0, 0]):
            edges[index].fill(np.nan)
            log_totals[index] = np.nan
            continue
        sums = forward_sums(tables[index], space)
        backward(sums, blocks, space, only_source)
        for node in range(variables):
            marginals(sums, only_source, node, edges[index], ancestors)
        log_totals[index] = log_total(sums)
    return edges, log_totals


@dataclass(frozen=True)
class AnalysisSettings:
    """The arguments of `posterior` with which the planned data will be analysed.

    Its methods take a batch: `Conditions` whose means and scatters have the data set as a further, first axis.
    """

    model: str
    means: str
    prior: Hyperparameters
    graph_prior: GraphPrior
    standardise: bool = True

    @classmethod
    def default(cls, model: str, names: tuple[str, ...]) -> "AnalysisSettings":
        edge_odds = sparse_edge_odds(len(names)) if model == "adaptive" else 1.0
        return cls(model, DEFAULT_MEANS[model], Prior().hyperparameters, GraphPrior(edge_odds, Knowledge.of(names)))

    @classmethod
    def of(cls, pilot: Posterior) -> "AnalysisSettings":
        """Those with which a pilot was analysed."""
        assert pilot.prior.edge_odds is not None
        means = pilot.means if pilot.log_bayes_factor is None else "auto"
        graph_prior = GraphPrior(pilot.prior.edge_odds, pilot.knowledge)
        was_rescaled = bool((pilot.standardised.scales != 1).any() or pilot.standardised.centres.any())
        return cls(pilot.model, means, pilot.prior.hyperparameters, graph_prior, was_rescaled)

    @cached_property
    def _log_prior(self) -> np.ndarray:
        variables = len(self.graph_prior.knowledge.required)
        return weighed(np.zeros((variables, 1 << (variables - 1))), self.graph_prior)

    def log_weights(self, batch: Conditions, share: float = 1.0) -> np.ndarray:
        """Each data set's table of score plus log prior; NaN if a column is constant. `share` tempers the rows."""
        tables = np.full((len(batch.means), *self._log_prior.shape), np.nan)
        if self.model == "adaptive":
            covariates = np.arange(batch.targeted.shape[1], batch.means.shape[2])
            spreads = INTERCEPT_SPREADS[self.means]
            _fill_adaptive(batch, self.standardise, share, covariates, spreads, self.prior, tables)
            return np.add(tables, self._log_prior, out=tables)
        baselines = _fill_textbook(batch, self.standardise, self.means == "per-condition", self.prior, tables)
        tables += self._log_prior
        if self.means == "auto" and len(batch.rows) > 1:
            separate = np.full_like(tables, np.nan)
            log_factors = _fill_textbook(batch, self.standardise, True, self.prior, separate) - baselines
            separate += self._log_prior
            log_factors += sum_over_dags(separate.copy())[1] - sum_over_dags(tables.copy())[1]
            tables[log_factors > DECISIVE] = separate[log_factors > DECISIVE]
        return tables

    def edges(self, batch: Conditions, share: float = 1.0) -> np.ndarray:
        """Each data set's edge probabilities."""
        step = max(SCORES_AT_ONCE // self._log_prior.size, 1)
        parts = (
            batch._replace(means=batch.means[start : start + step], scatters=batch.scatters[start : start + step])
            for start in range(0, len(batch.means), step)
        )
        return np.concatenate([sum_over_dags(self.log_weights(part, share))[0] for part in parts])
