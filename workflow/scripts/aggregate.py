"""Merge what a study's shards found into one summary."""

from pathlib import Path
from typing import Any

import job
from causalrates.studies.aggregation import aggregate
from causalrates.studies.stored import identity, write_summaries
from causalrates.studies.study import Study


def main(settings: dict[str, Any], shards: list[Path], summary: Path) -> None:
    study = Study.from_record(settings["study"])
    write_summaries(summary, identity("summaries", study, 0, study.replicates), aggregate(study, shards), shards)


if __name__ == "__main__":
    job.run(main)
