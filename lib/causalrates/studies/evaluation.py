"""Applies a study's method to stored statistics, and summarises the outcomes."""

from collections.abc import Iterable

import numpy as np

from causalrates.studies.blocks import batches
from causalrates.studies.study import Study
from causalrates.studies.summary import Summaries, merge
from causalrates.studies.tally import summarise


def evaluate(part: Study, first: int, stop: int, drawn: Iterable[np.ndarray]) -> Summaries:
    """`drawn` has the batches of `simulate` for the same replicates. Each serves all points that share it."""
    summaries: Summaries = {}
    source = iter(drawn)
    for numbers in part.same_data:
        points = {part.first_cells[number]: part.points[number] for number in numbers}
        for index in range(len(part.points[numbers[0]].cells)):
            evaluators = {
                first_cell + index: part.kind.outcomes(point.settings, point.cells[index])
                for first_cell, point in points.items()
            }
            for bounds in batches(first, stop, len(part.columns)):
                statistics = next(source)
                for cell, outcomes_of in evaluators.items():
                    found = outcomes_of(statistics)
                    merge(summaries, {(cell, name): summarise(outcome, bounds) for name, outcome in found.items()})
    return dict(sorted(summaries.items(), key=lambda item: item[0][0]))
