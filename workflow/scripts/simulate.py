"""Draw one shard of a study."""

from pathlib import Path
from typing import Any

from causalrates.storage.shards import identity, span_of, write_shard
from causalrates.studies.cells import cells_of
from causalrates.studies.simulation import column_names, simulate


def main(settings: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    design, span = settings["spec"], span_of(outputs[0])
    names = column_names(cells_of(design)[0])
    write_shard(outputs[0], identity("statistics", design, *span), names, simulate(design, *span))
