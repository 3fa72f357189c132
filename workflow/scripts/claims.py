"""Check the papers' statements against the studies."""

from pathlib import Path
from typing import Any

from causalrates.papers.claims.table import claims_table
from causalrates.storage.atomic import write_all
from causalrates.storage.provenance import as_json, provenance
from causalrates.storage.results import read_results
from causalrates.storage.spreadsheets import as_csv


def main(settings: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    studies = {folder.name: read_results(folder) for folder in dict.fromkeys(path.parent for path in inputs)}
    table = claims_table(studies, settings["seed"])
    record = provenance({"seed": settings["seed"], "studies": {name: each.spec for name, each in studies.items()}})
    write_all({outputs[0]: as_csv(table), outputs[1]: as_json(record)})
    print(", ".join(f"{count} {verdict}" for verdict, count in table["verdict"].value_counts().items()))
