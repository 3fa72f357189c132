"""Apply a study's method to one shard, and keep a summary."""

from importlib import import_module
from pathlib import Path
from typing import Any

from causalrates.storage.shards import identity, read_shard, span_of, write_summaries
from causalrates.studies.evaluation import evaluate
from causalrates.studies.specs import for_simulation


def main(settings: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    spec, span = settings["spec"], span_of(outputs[0])
    drawn = read_shard(inputs[0], identity("statistics", for_simulation(spec), *span))
    summaries = evaluate(spec, import_module(settings["module"]).evaluator, *span, drawn)
    write_summaries(outputs[0], identity("summaries", spec, *span), summaries, inputs)
