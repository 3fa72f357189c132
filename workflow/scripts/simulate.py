"""Draw the statistics of one shard of a study."""

from pathlib import Path
from typing import Any

import job
from causalrates.storage.shards import span_of, write_shard
from causalrates.studies.simulation import simulate
from causalrates.studies.stored import identity
from causalrates.studies.study import Study


def main(settings: dict[str, Any], shard: Path) -> None:
    part, span = Study.from_record(settings["study"]), span_of(shard)
    write_shard(shard, identity("statistics", part, *span), part.columns, simulate(part, *span))


if __name__ == "__main__":
    job.run(main)
