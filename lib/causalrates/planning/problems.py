"""Turns a hypothesis or a pilot into the problem to simulate, and refuses what would be planned wrongly."""

from collections.abc import Sequence

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs.dags import Dag, edges_of
from causalrates.graphs.knowledge import Pairs, edge_matrix
from causalrates.inference.result import Posterior
from causalrates.models.linear import Intervention, LinearModel
from causalrates.planning.batches import AnalysisSettings
from causalrates.planning.pilot import Pilot
from causalrates.planning.simulation import Problem
from causalrates.rates.allocation import wanted_edges
from causalrates.scores.adaptive.misfit import FEWEST_DEGREES

FAR = 5.0  # standard deviations from a mean that nobody stated


def _require_means_for_far_values(hypothesis: LinearModel, interventions: Sequence[Intervention]) -> None:
    deviations = np.sqrt(hypothesis.law().covariance.diagonal())
    for intervention in interventions:
        for node, value in zip(intervention.targets(hypothesis.names), intervention.values.values(), strict=False):
            if abs(value) > FAR * deviations[node] and not hypothesis.states_mean(node):
                name = hypothesis.names[node]
                raise InputError(
                    f"The experiment {intervention.label} sets {name} {abs(value) / deviations[node]:.3g} standard "
                    f"deviations from its mean, which is taken to be 0 since none is given. Give its usual mean, as "
                    f"in `means: {{{name}: {value:g}}}` (means= in LinearModel.from_edges), even if that is 0."
                )


def of_hypothesis(
    hypothesis: LinearModel, edges: Pairs | None, probability: float, interventions: Sequence[Intervention], model: str
) -> Problem:
    _require_means_for_far_values(hypothesis, interventions)
    pairs, names = edges_of(wanted_edges(hypothesis, edges)), hypothesis.names
    return Problem(names, pairs, probability, interventions, AnalysisSettings.default(model, names))


def of_pilot(
    pilot: Posterior, edges: Pairs | None, probability: float, interventions: Sequence[Intervention]
) -> Problem:
    """A pair is settled when its true state (either direction, or no edge) reaches the probability."""
    if edges is None:
        chances = pilot.edges.to_numpy()
        wanted = chances + chances.T >= probability
    else:
        wanted = edge_matrix(edges, pilot.names, "the edges of interest")
    if not (pairs := edges_of(np.triu(wanted | wanted.T, 1))):
        raise InputError(
            f"The pilot joins no two variables with probability {probability:g}. Name the edges of interest."
        )
    return Problem(pilot.names, pairs, probability, interventions, AnalysisSettings.of(pilot), Pilot(pilot))


def require_plannable_under_textbook(problem: Problem) -> None:
    if problem.pilot and problem.pilot.statistics.covariates:
        raise InputError("Plans with covariates need the adaptive model.")
    for intervention in problem.interventions:
        if intervention.soft_targets:
            raise InputError(
                f"The textbook model takes every intervention to be hard, so {intervention.label} would turn edges "
                "round. Plan it under the adaptive model."
            )


def fewest_rows(problem: Problem, likely: Dag) -> int:
    """The smallest condition that the analysis can check, if the graph is like this one.

    The test of missing edges needs a covariance matrix of full rank. The adaptive model also compares each node's
    slopes and noise between conditions, but only those with enough residual degrees of freedom.
    """
    covariates = len(problem.pilot.statistics.covariates) if problem.pilot else 0
    for_covariance, regressors = 1 + len(problem.names) + covariates, int(likely.sum(axis=0).max()) + covariates
    for_regressions = 1 + regressors + max(FEWEST_DEGREES, 2 * regressors)
    return max(for_covariance, for_regressions) if problem.analysis.model == "adaptive" else for_covariance
