"""Merge the summaries of a study's shards, one at a time."""

from pathlib import Path
from typing import Any

from causalrates.storage.shards import identity, read_summaries, span_of, write_summaries
from causalrates.studies.summary import Summaries, merge


def main(settings: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    spec = settings["spec"]
    merged: Summaries = {}
    for path in inputs:
        merge(merged, read_summaries(path, identity("summaries", spec, *span_of(path))))
    write_summaries(outputs[0], identity("summaries", spec, 0, span_of(inputs[-1])[1]), merged, inputs)
