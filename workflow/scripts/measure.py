"""Draw one shard of a study that stores no data, and keep the outcomes of each replicate."""

from pathlib import Path
from typing import Any

import job
from causalrates.storage.shards import span_of
from causalrates.studies.measuring import measure
from causalrates.studies.stored import identity, write_outcomes
from causalrates.studies.study import Study


def main(settings: dict[str, Any], outcomes: Path) -> None:
    part, span = Study.from_record(settings["study"]), span_of(outcomes)
    write_outcomes(outcomes, identity("outcomes", part, *span), measure(part, *span))


if __name__ == "__main__":
    job.run(main)
