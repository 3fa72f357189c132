"""Check the papers' statements against the studies."""

from pathlib import Path
from typing import Any

import job
from causalrates.papers.claims.pages import checks_page, tally
from causalrates.papers.claims.table import claims_table
from causalrates.storage.atomic import write_all
from causalrates.storage.provenance import as_json, provenance
from causalrates.storage.spreadsheets import as_csv
from causalrates.studies.finished import read_study


def main(settings: dict[str, Any], studies: list[Path], claims: Path, page: Path, record: Path) -> None:
    finished = {folder.name: read_study(folder) for folder in dict.fromkeys(path.parent for path in studies)}
    table = claims_table(finished, settings["seed"])
    records = {name: each.study.record() for name, each in finished.items()}
    made_from = as_json(provenance({"seed": settings["seed"], "studies": records}))
    write_all({claims: as_csv(table), page: checks_page(table), record: made_from})
    print(tally(table))


if __name__ == "__main__":
    job.run(main)
