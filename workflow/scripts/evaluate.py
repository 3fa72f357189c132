"""Apply a study's method to one shard, and keep a summary."""

from pathlib import Path
from typing import Any

import job
from causalrates.storage.shards import read_shard, span_of
from causalrates.studies.evaluation import evaluate
from causalrates.studies.stored import identity, write_summaries
from causalrates.studies.study import Study


def main(settings: dict[str, Any], shard: Path, summaries: Path) -> None:
    part, span = Study.from_record(settings["study"]), span_of(shard)
    drawn = read_shard(shard, identity("statistics", part, *span))
    write_summaries(summaries, identity("summaries", part, *span), evaluate(part, *span, drawn), [shard])


if __name__ == "__main__":
    job.run(main)
