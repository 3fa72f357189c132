"""`posterior`: makes a score of a user's data, and hands it to an engine."""

from collections.abc import Sequence

import pandas as pd

from causalrates.data.dataset import Dataset
from causalrates.data.reduction import dataset_of
from causalrates.data.statistics import Statistics, mean_treatment
from causalrates.data.tables import Selection
from causalrates.graphs.knowledge import Knowledge, Pairs
from causalrates.inference.exact.engine import ExactPosterior
from causalrates.inference.exact.limits import require_feasible
from causalrates.inference.exact.summation import THREADS_FROM
from causalrates.inference.protocol import GraphPrior
from causalrates.inference.result import Posterior
from causalrates.inference.units import Standardised
from causalrates.numerics.jit import in_parallel
from causalrates.progress import Progress, silent
from causalrates.scores.prior import Prior
from causalrates.scores.textbook import DECISIVE, TextbookScore


def _textbook(
    dataset: Dataset, knowledge: Knowledge, prior: Prior, data: Standardised, means: str, progress: Progress
) -> Posterior:
    graph_prior = GraphPrior(prior.edge_odds, knowledge.select(data.order))

    def under(treatment: str) -> tuple[TextbookScore, ExactPosterior]:
        score = TextbookScore(data.conditions, treatment == "per-condition", prior.hyperparameters)
        return score, ExactPosterior(score, graph_prior, progress)

    if means != "auto" or len(data.conditions.rows) == 1:
        means = "shared" if means == "auto" else means
        return Posterior(dataset, knowledge, prior, data, *under(means), means)
    fits = {treatment: under(treatment) for treatment in ("shared", "per-condition")}
    shared, separate = in_parallel(lambda fit: fit[1].log_total, fits.values(), len(data.names) >= THREADS_FROM)
    means = "per-condition" if separate - shared > DECISIVE else "shared"
    return Posterior(dataset, knowledge, prior, data, *fits[means], means, separate - shared)


def posterior(
    frame: pd.DataFrame | Statistics | Dataset,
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

    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> a, b = rng.normal(size=(2, 200))
    >>> posterior(pd.DataFrame({"a": a, "b": b, "c": a + b + rng.normal(size=200)})).best_dag
    '[a][b][c|a:b]'
    """
    mean_treatment(means, ("auto", "shared", "per-condition"))
    dataset = dataset_of(frame, Selection(target, condition, columns, ignore, log), require_feasible)
    knowledge = Knowledge.of(dataset.statistics.names, required, forbidden, tiers)
    data = Standardised.of(dataset.statistics, standardise)
    return _textbook(dataset, knowledge, prior or Prior(), data, means, progress)
