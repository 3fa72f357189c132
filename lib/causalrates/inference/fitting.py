"""`posterior`: makes a score of a user's data, and hands it to an engine."""

import math
import warnings
from dataclasses import replace
from functools import partial
from typing import Unpack

import pandas as pd

from causalrates import defaults
from causalrates.data.dataset import Dataset
from causalrates.data.reduction import dataset_of
from causalrates.data.statistics import Statistics, mean_treatment
from causalrates.data.tables import Selection, TableOptions
from causalrates.errors import InputError
from causalrates.graphs.knowledge import Knowledge, Pairs
from causalrates.inference.engines import Engine
from causalrates.inference.limits import engine_for
from causalrates.inference.models import Settings, fit_adaptive, fit_textbook, fit_with_missing_cells
from causalrates.inference.protocol import GraphPrior
from causalrates.inference.result import Posterior
from causalrates.inference.units import alphabetical
from causalrates.progress import Progress, silent
from causalrates.scores.adaptive.score import sparse_edge_odds
from causalrates.scores.prior import Prior

DEFAULT_MEANS = {"adaptive": "auto", "textbook": "shared"}


def require_known_model(model: str) -> None:
    if model not in tuple(DEFAULT_MEANS):  # a tuple, so that a list in its place gets this message too
        raise InputError(f"model must be one of {', '.join(DEFAULT_MEANS)}, not {model!r}.")


def imputes(model: str, engine: str) -> bool:
    """Whether rows with missing cells are kept. Only the sampler can use them, under the adaptive model."""
    return model == "adaptive" and engine != "exact"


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
        frame: a DataFrame or an AnnData with a row for each sample, or `Statistics`.
        target: the column whose cells name the variables that were intervened on, joined by + or a comma.
        condition: the column that labels conditions; without it each set of targets is one.
        means: intercepts are "shared" by all conditions, or "per-condition". Under "auto", the adaptive model's
            default, each node weighs both; the textbook model, whose default is "shared", lets a Bayes factor of
            100 choose for all nodes at once.
        forbidden, required: (cause, effect) pairs.
        model: "adaptive" allows for shifts, failed interventions, batches and misfit. "textbook" is the papers'
            model: BGe with T = ½ I, even odds for each edge, and hard interventions.
        engine: "exact", "sampler", or "auto" for the exact one wherever it can run. Where more than 5% of the
            rows have missing cells, "auto" takes the sampler, which imputes them; "exact" leaves those rows out.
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
    require_known_model(model)
    if not 0 < effort < math.inf:
        raise InputError(f"effort must be positive and finite, not {effort}.")
    adaptive = model == "adaptive"
    means = means or DEFAULT_MEANS[model]
    mean_treatment(means, ("auto", "shared", "per-condition"))
    keep_gaps = imputes(model, engine)
    dataset = dataset_of(frame, Selection(target, condition, **options), partial(engine_for, engine), keep_gaps)
    names, targets, prior = dataset.statistics.names, dataset.statistics.targets, prior or Prior()
    engine = engine_for(
        "sampler" if dataset.has_gaps else engine, len(names), len(targets), int(targets.any(axis=0).sum())
    )
    knowledge = Knowledge.of(names, required, forbidden, tiers, getattr(frame, "columns", ()))
    edge_odds = prior.edge_odds or (sparse_edge_odds(len(names)) if adaptive else 1.0)
    prior, graph_prior = (
        replace(prior, edge_odds=edge_odds),
        GraphPrior(edge_odds, knowledge.select(alphabetical(names))),
    )
    settings = Settings(Engine(engine, graph_prior, seed, effort, progress), prior, means, standardise, trust_rows)
    fit = fit_with_missing_cells if dataset.has_gaps else fit_adaptive if adaptive else fit_textbook
    result = Posterior(
        knowledge=knowledge, prior=prior, model=model, engine=engine, seed=seed, effort=effort, **fit(dataset, settings)
    )
    if isinstance(frame, pd.DataFrame):  # reading has warned of its own notes
        for note in result.notes[len(dataset.statistics.notes) :]:
            warnings.warn(note, stacklevel=2)
    return result
