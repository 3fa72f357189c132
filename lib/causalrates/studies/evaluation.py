"""Applies a study's method to stored statistics, and summarises the outcomes."""

from collections.abc import Iterable

import numpy as np

from causalrates.studies.blocks import batches
from causalrates.studies.study import Study
from causalrates.studies.summary import Summaries, merge
from causalrates.studies.tally import summarise


def evaluate(part: Study, first: int, stop: int, drawn: Iterable[np.ndarray]) -> Summaries:
    """`drawn` has the batches of `simulate` for the same replicates."""
    summaries: Summaries = {}
    source = iter(drawn)
    for number, cell in enumerate(part.cells):
        outcomes_of = part.kind.outcomes(part.settings, cell)
        for bounds in batches(first, stop, len(part.columns)):
            outcomes = outcomes_of(next(source))
            merge(summaries, {(number, name): summarise(outcome, bounds) for name, outcome in outcomes.items()})
    return summaries
