"""How a study's replicates are cut into shards, and what a shard costs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from causalrates.errors import InputError
from causalrates.studies.blocks import next_boundary
from causalrates.studies.cells import cells_of
from causalrates.studies.specs import Spec

SHARD_BYTES, SHARD_SECONDS = 1.2e9, 300
MOST_SHARDS, MOST_BYTES, MOST_CORE_HOURS = 10_000, 1e13, 10_000
Span = tuple[int, int]


@dataclass(frozen=True)
class Cost:
    """Of one replicate of every cell, on one core; a generous estimate."""

    bytes: int
    seconds: float
    megabytes: int  # a job's peak memory, whatever the number of replicates


def cost_of(spec: Spec) -> Cost:
    """Also checks the study, and refuses one that no cluster would finish."""
    cells = cells_of(spec)
    width, variables = cells[0].width, cells[0].variables
    seconds = 3e-8 * width * len(cells[0].sources[0].laws)
    if spec["kind"] == "retention":
        seconds += 1e-8 * variables**2 * (len(spec["rivals"]) + variables)
    elif spec["kind"] == "graph":
        seconds += (2 * len(spec.get("edges", ())) + 2) * 5e-8 * variables * 2**variables
    block = min(spec["replicates"], 50_000)
    cost = Cost(8 * width * len(cells), seconds * len(cells), 500 + block * width * 64 // 10**6 + len(cells) // 5)
    size, hours = cost.bytes * spec["replicates"], cost.seconds * spec["replicates"] / 3600
    if size > MOST_BYTES or hours > MOST_CORE_HOURS:
        raise InputError(
            f"{spec['replicates']:.3g} replicates of {len(cells)} cells would take {size / 1e12:.3g} TB and "
            f"{hours:.3g} core-hours; the limits are {MOST_BYTES / 1e12:g} TB and {MOST_CORE_HOURS:,}. Ask for fewer."
        )
    return cost


def shard_spans(spec: Spec, cost: Cost, finished: Iterable[Span] = ()) -> list[Span]:
    """The (first, stop) of each shard. Finished ones are kept where they fit, so that a study can grow."""
    total = spec["replicates"]
    count = spec.get("shards") or math.ceil(total * max(cost.bytes / SHARD_BYTES, cost.seconds / SHARD_SECONDS))
    count = int(min(count, MOST_SHARDS))
    cuts = sorted({min(next_boundary(math.ceil(total * part / count) - 1), total) for part in range(1, count + 1)})
    widest = max(stop - first for first, stop in zip([0, *cuts], cuts, strict=False))
    reusable = {
        first: stop
        for first, stop in sorted(finished)
        if 0 < stop - first <= widest and (stop == total or (stop < total and next_boundary(stop - 1) == stop))
    }
    spans: list[Span] = []
    position = 0
    for cut in cuts:
        while position < cut:
            spans.append((position, reusable.get(position, cut)))
            position = spans[-1][1]
    return spans
