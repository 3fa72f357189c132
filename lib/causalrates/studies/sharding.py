"""How a study's replicates are cut into shards, and what a shard costs."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from causalrates.errors import InputError
from causalrates.studies.blocks import next_boundary
from causalrates.studies.study import Study

SHARD_BYTES, SHARD_SECONDS = 1.2e9, 300
MOST_SHARDS, MOST_BYTES, MOST_CORE_HOURS = 10_000, 1e13, 10_000
OUTCOME_BYTES = 300  # of a replicate of one cell, where outcomes are kept
PART_NAME = r"\w[\w.+=,-]*(?:/\w[\w.+=,-]*)*"
Span = tuple[int, int]


@dataclass(frozen=True)
class PartCost:
    """Of one replicate of every cell of a part, on one core; a generous estimate."""

    bytes: int
    seconds: float
    megabytes: int  # a job's peak memory, whatever the number of replicates


def cost_of(part: Study) -> PartCost:
    costs = [part.kind.cost(point.settings, cell) for point in part.points for cell in point.cells]
    stored_cells = sum(len(part.points[numbers[0]].cells) for numbers in part.same_data)
    width = len(part.columns)
    largest_block = min(part.replicates, 50_000)
    megabytes = max(cost.megabytes for cost in costs) + largest_block * width * 64 // 10**6 + len(costs) // 5
    size = 8 * width * stored_cells if width else OUTCOME_BYTES * len(costs)
    return PartCost(size, sum(cost.seconds for cost in costs), int(megabytes))


def check_feasible(study: Study) -> None:
    """Refuses a study that cannot run, or that no cluster would finish."""
    if not study.parts or not all(part.cells for part in study.parts.values()):
        raise InputError("There is nothing to simulate: the study, or a part of it, has no cells.")
    for name, pieces in study.pieces.items():
        if name and not re.fullmatch(PART_NAME, name):
            raise InputError(f"{name!r} cannot name a part. Use letters, digits and _ . + = , - with / between them.")
        if missing := [file for _, piece in pieces for file in piece.files if not Path(file).is_file()]:
            raise InputError(f"There is no file {missing[0]}. Paths start at the folder in which the workflow runs.")
        if any(point.columns != study.parts[name].columns for point in study.parts[name].points):
            raise InputError("The points of the grid would store different statistics. Make them separate studies.")
    costs = [cost_of(part) for part in study.parts.values()]
    size = study.replicates * sum(cost.bytes for cost in costs)
    hours = study.replicates * sum(cost.seconds for cost in costs) / 3600
    if size > MOST_BYTES or hours > MOST_CORE_HOURS:
        raise InputError(
            f"{study.replicates:.3g} replicates of {len(study.all_cells())} cells would take {size / 1e12:.3g} TB and "
            f"{hours:.3g} core-hours; the limits are {MOST_BYTES / 1e12:g} TB and {MOST_CORE_HOURS:,}. Ask for fewer."
        )


def _end_of_block(part: Study, replicates: int) -> int:
    """The first block boundary that has this many replicates before it."""
    if part.columns:
        return next_boundary(replicates - 1)
    return math.ceil(replicates / part.kind.block_size) * part.kind.block_size


def shard_spans(part: Study, finished: Iterable[Span] = ()) -> list[Span]:
    """The (first, stop) of each shard. Finished ones are kept where they fit, so that a study can grow."""
    total, cost = part.replicates, cost_of(part)
    needed = math.ceil(total * max(cost.bytes / SHARD_BYTES, cost.seconds / SHARD_SECONDS))
    count = int(min(part.shards or needed, MOST_SHARDS))
    even_cuts = (math.ceil(total * index / count) for index in range(1, count + 1))
    cuts = sorted({min(_end_of_block(part, cut), total) for cut in even_cuts})
    widest = max(stop - first for first, stop in zip([0, *cuts], cuts, strict=False))

    def fits(first: int, stop: int) -> bool:
        ends_well = stop == total or (stop < total and _end_of_block(part, stop) == stop)
        return 0 < stop - first <= widest and ends_well

    reusable = {first: stop for first, stop in sorted(finished) if fits(first, stop)}
    spans: list[Span] = []
    position = 0
    for cut in cuts:
        while position < cut:
            spans.append((position, reusable.get(position, cut)))
            position = spans[-1][1]
    return spans
