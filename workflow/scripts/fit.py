"""Fit a study's rates, and set them beside theory."""

from importlib import import_module
from pathlib import Path
from typing import Any

from causalrates.storage.atomic import write_all
from causalrates.storage.provenance import as_json, provenance
from causalrates.storage.shards import identity, read_summaries, record_of
from causalrates.storage.spreadsheets import as_csv
from causalrates.studies.cells import cells_of
from causalrates.studies.fitting import cell_table
from causalrates.studies.specs import for_evaluation


def main(settings: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    spec = settings["spec"]
    summaries = read_summaries(inputs[0], identity("summaries", for_evaluation(spec), 0, spec["replicates"]))
    cells = cell_table(cells_of(spec), summaries)
    rates = import_module(settings["module"]).fit(spec, cells, summaries)
    record = provenance(spec) | {"made_from": record_of(inputs[0])["made_from"]}
    write_all(dict(zip(outputs, (as_csv(rates), as_csv(cells), as_json(record)), strict=True)))
