"""`posterior`: makes a score of a user's data, and hands it to an engine."""

import math
import warnings
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, Unpack

import pandas as pd

from causalrates import defaults
from causalrates.data.checks.rows import checked_rows
from causalrates.data.dataset import Dataset
from causalrates.data.reduction import dataset_of
from causalrates.data.squares import with_squares
from causalrates.data.statistics import Statistics, mean_treatment
from causalrates.data.tables import Selection, TableOptions
from causalrates.errors import InputError
from causalrates.graphs.knowledge import Knowledge, Pairs
from causalrates.inference.engines import Engine
from causalrates.inference.exact.summation import THREADS_FROM
from causalrates.inference.limits import engine_for
from causalrates.inference.protocol import GraphPrior
from causalrates.inference.result import Posterior
from causalrates.inference.units import Standardised
from causalrates.numerics.threads import in_parallel
from causalrates.progress import Progress, silent
from causalrates.scores.adaptive.score import sparse_edge_odds
from causalrates.scores.adaptive.tuning import tuned_score
from causalrates.scores.prior import Prior
from causalrates.scores.textbook import DECISIVE, TextbookScore

DEFAULT_MEANS = {"adaptive": "auto", "textbook": "shared"}


def _textbook(data: Standardised, engine: Engine, prior: Prior, means: str) -> dict[str, Any]:
    """The fields of the result that depend on the model."""

    def under(treatment: str) -> dict[str, Any]:
        score = TextbookScore(data.conditions, treatment == "per-condition", prior.hyperparameters)
        return {"score": score, "graphs": engine.posterior(score), "means": treatment}

    if means != "auto" or len(data.conditions.rows) == 1:
        return under("shared" if means == "auto" else means)
    if engine.name != "exact":
        raise InputError(
            "Under the textbook model, means='auto' compares evidences, which the sampler does not have. "
            "Choose 'shared' or 'per-condition'."
        )
    fits = under("shared"), under("per-condition")
    shared, separate = in_parallel(lambda fit: fit["graphs"].log_total, fits, len(data.names) >= THREADS_FROM)
    return fits[separate - shared > DECISIVE] | {"log_bayes_factor": separate - shared}


def _adaptive(data: Standardised, has_squares: bool, engine: Engine, prior: Prior, means: str) -> dict[str, Any]:
    """The same for the adaptive model."""
    tuned = tuned_score(data.conditions, has_squares, means, prior.hyperparameters, engine.pilot)
    followers = data.to_users(tuned.curves).T
    curves = [(name, tuple(compress(data.names, own))) for name, own in zip(data.names, followers, strict=True)]
    return {
        "score": tuned.score,
        "graphs": engine.posterior(tuned.score),
        "means": means,
        "misfit": tuned.misfit,
        "curves": tuple(curve for curve in curves if curve[1]),
    }


def posterior(
    frame: pd.DataFrame | Statistics | Dataset,
    target: str | None = None,
    condition: str | None = None,
    means: str | None = None,
    forbidden: Pairs = (),
    required: Pairs = (),
    *,
    model: str = defaults.MODEL,
    engine: str = "auto",
    effort: float = 1.0,
    tiers: Pairs = (),
    prior: Prior | None = None,
    trust_rows: bool = False,
    standardise: bool = True,
    seed: int = defaults.SEED,
    progress: Progress = silent,
    **options: Unpack[TableOptions],
) -> Posterior:
    """The posterior over all DAGs: exact on up to 24 variables, and sampled on up to 500.

    Args:
        frame: a row for each sample, or `Statistics`.
        target: the column whose cells name the variables that were intervened on, joined by + or a comma.
        condition: the column that labels conditions; without it each set of targets is one.
        means: intercepts are "shared" by all conditions, or "per-condition". Under "auto", the adaptive model's
            default, each node weighs both; the textbook model, whose default is "shared", lets a Bayes factor of
            100 choose for all nodes at once.
        forbidden, required: (cause, effect) pairs.
        model: "adaptive" allows for shifts, failed interventions, batches and misfit. "textbook" is the papers'
            model: BGe with T = ½ I, even odds for each edge, and hard interventions.
        engine: "exact", "sampler", or "auto" for the exact one wherever it can run.
        effort: multiplies the work that the sampler may do before it gives up on converging.
        tiers: lists of names, earliest first. No edge runs from a later tier to an earlier one.
        prior: the score's hyperparameters and the odds of an edge.
        trust_rows: skip the adaptive model's checks for wild, repeated and drifting rows.
        standardise: False applies the prior to the columns as they are, and makes the result depend on units.
        seed: of the sampler, and of the result's draws.
        progress: called with the name of a stage and the share of it that is done.
        options: which columns to read and how, such as `columns`, `ignore`, `log`, `adjust` and `control`.
            See `TableOptions`.

    Returns:
        A `Posterior`. The score follows Geiger and Heckerman (2002), and the sum over DAGs Tian and He (2009).

    >>> import numpy as np
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 200))
    >>> posterior(pd.DataFrame({"a": a, "b": b, "c": a + b + noise})).best_dag
    '[a][b][c|a:b]'
    """
    if model not in DEFAULT_MEANS:
        raise InputError(f"model must be one of {', '.join(DEFAULT_MEANS)}, not {model!r}.")
    if not 0 < effort < math.inf:
        raise InputError(f"effort must be positive and finite, not {effort}.")
    adaptive = model == "adaptive"
    means = means or DEFAULT_MEANS[model]
    mean_treatment(means, ("auto", "shared", "per-condition"))
    dataset = dataset_of(frame, Selection(target, condition, **options), partial(engine_for, engine))
    conditions, variables = dataset.statistics.targets.shape
    engine = engine_for(engine, variables, conditions, int(dataset.statistics.targets.any(axis=0).sum()))
    names, prior = dataset.statistics.names, prior or Prior()
    knowledge = Knowledge.of(names, required, forbidden, tiers, getattr(frame, "columns", ()))
    if adaptive and not trust_rows:
        known_notes, dataset = len(dataset.statistics.notes), checked_rows(dataset)
        for note in dataset.statistics.notes[known_notes:] if isinstance(frame, pd.DataFrame) else ():
            warnings.warn(note, stacklevel=2)

    squares = with_squares(dataset) if adaptive else None
    data = Standardised.of(squares or dataset.statistics, standardise, squares is not None)
    edge_odds = prior.edge_odds or (sparse_edge_odds(len(names)) if adaptive else 1.0)
    runner = Engine(engine, GraphPrior(edge_odds, knowledge.select(data.order)), seed, effort, progress)
    fitted = (
        _adaptive(data, squares is not None, runner, prior, means)
        if adaptive
        else _textbook(data, runner, prior, means)
    )
    return Posterior(
        dataset, knowledge, replace(prior, edge_odds=edge_odds), data, model=model, engine=engine, seed=seed, **fitted
    )
