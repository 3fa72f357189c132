"""Make a study's tables from its summary."""

from pathlib import Path
from typing import Any

import job
from causalrates.storage.atomic import write_all
from causalrates.storage.provenance import as_json, provenance
from causalrates.storage.shards import record_of
from causalrates.storage.spreadsheets import as_csv
from causalrates.studies.fitting import fitted_tables
from causalrates.studies.stored import identity, read_summaries
from causalrates.studies.study import Study


def main(settings: dict[str, Any], summary: Path, outcomes: list[Path], tables: list[Path], record: Path) -> None:
    study = Study.from_record(settings["study"])
    summaries = read_summaries(summary, identity("summaries", study, 0, study.replicates))
    fitted = fitted_tables(study, summaries, outcomes)
    origin = provenance(study.record()) | {"made_from": record_of(summary)["made_from"]}
    write_all({path: as_csv(fitted[path.stem]) for path in tables} | {record: as_json(origin)})


if __name__ == "__main__":
    job.run(main)
