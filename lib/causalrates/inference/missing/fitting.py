"""The two steps by which `posterior` uses rows with missing cells: a first completion, and then the chains."""

from causalrates.data.dataset import Dataset
from causalrates.inference.engines import Engine
from causalrates.inference.missing.chain import Completion, ImputingChain
from causalrates.inference.missing.table import blocks_of, holes_of, with_values
from causalrates.inference.sampler.chain import OutOfBudget
from causalrates.inference.sampler.engine import (
    ANNEALING_ROUNDS,
    CHAINS,
    SampledPosterior,
    operations_allowed,
    run_chains,
    too_dense,
)
from causalrates.inference.units import Standardised
from causalrates.numerics.streams import stream
from causalrates.numerics.threads import interruptibly
from causalrates.scores.adaptive.score import AdaptiveScore
from causalrates.scores.adaptive.tuning import Tuned, plain_score
from causalrates.scores.prior import Hyperparameters

FIRST_IMPUTATIONS = 40


def first_completion(filled: Dataset, engine: Engine, means: str, prior: Hyperparameters) -> Dataset:
    """Cells drawn by a short chain. The checks on rows and the measure of misfit need a table that looks real."""
    data = Standardised.of(filled.statistics)
    completion, budget = Completion(filled, data, False), operations_allowed(len(data.names), engine.effort)
    chain = ImputingChain(
        completion,
        lambda moments: plain_score(moments, means, prior),
        engine.prior,
        stream(engine.seed, "cells"),
        budget,
    )

    def settle() -> None:
        chain.anneal(ANNEALING_ROUNDS)
        for _ in range(FIRST_IMPUTATIONS):
            chain.impute()
            chain.run(3)

    try:
        interruptibly(settle, tick=lambda: engine.progress("Imputing the missing cells", None))
    except OutOfBudget:
        raise too_dense(chain) from None
    return with_values(filled, completion.in_users_units())


def sample_with_imputation(
    completed: Dataset, data: Standardised, tuned: Tuned, engine: Engine
) -> tuple[SampledPosterior, tuple[AdaptiveScore, ...]]:
    """The posterior, and the scores of some completions, from which parameters can be drawn."""
    chains = [
        ImputingChain(
            Completion(completed, data, bool(tuned.curves.any())),
            tuned.rescore,
            engine.prior,
            stream(engine.seed, "chain", index),
        )
        for index in range(CHAINS)
    ]
    graphs = run_chains(chains, engine.effort, engine.progress)
    return graphs, tuple(score for chain in chains for score in chain.scores)


def count_holes(completed: Dataset) -> tuple[int, int]:
    """The missing cells, and the rows that have one."""
    holes = [holes_of(block) for block in blocks_of(completed)]
    return sum(int(own.sum()) for own in holes), sum(int(own.any(axis=1).sum()) for own in holes)
