"""Merges the shards of all parts of a study into one summary, a file at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from causalrates.storage.shards import read_tables, span_of
from causalrates.studies.kind import Outcome
from causalrates.studies.stored import identity, read_summaries
from causalrates.studies.study import Study
from causalrates.studies.summary import Summaries, merge


def files_by_part(study: Study, paths: Sequence[Path]) -> dict[str, list[Path]]:
    """`paths` has the shards of each part in turn, so a shard that starts at replicate 0 starts a part."""
    groups: list[list[Path]] = []
    for path in paths:
        if span_of(path)[0] == 0:
            groups.append([])
        groups[-1].append(path)
    return dict(zip(study.parts, groups, strict=True))


def _summaries_in(path: Path, part: Study) -> Iterator[Summaries]:
    if part.columns:
        yield read_summaries(path, identity("summaries", part, *span_of(path)))
        return
    from causalrates.studies.tally import summarise

    for table in read_tables(path, identity("outcomes", part, *span_of(path))):
        for key, rows in table.to_pandas().groupby(["cell", "outcome"], sort=False):
            values = rows["value"].to_numpy(bool if rows["yes_or_no"].all() else float, copy=True)
            outcome = Outcome(values, float(rows["centre"].iloc[0]), float(rows["scale"].iloc[0]))
            # Each replicate is a block of its own, so that no sum depends on where a file ends.
            yield {(int(key[0]), key[1]): summarise(outcome, list(range(len(values) + 1)))}


def aggregate(study: Study, paths: Sequence[Path]) -> Summaries:
    """Cells are numbered through all the parts."""
    merged: Summaries = {}
    offset = 0
    for name, files in files_by_part(study, paths).items():
        for path in files:
            for summaries in _summaries_in(path, study.parts[name]):
                merge(merged, {(offset + cell, outcome): each for (cell, outcome), each in summaries.items()})
        offset += len(study.parts[name].cells)
    return dict(sorted(merged.items(), key=lambda item: item[0][0]))
