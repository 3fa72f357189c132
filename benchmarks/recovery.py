"""A replicate of a recovery study through the workflow, with our default method and with GIES.

Each cost is the difference between a long study and a short one, so starting Snakemake and its jobs is left out.
"""

import tempfile
from pathlib import Path

import yaml

from harness import HERE, Measured, Row, command

SHORT = 2


def study_cost(method: dict[str, str], rows: int, replicates: int) -> Measured:
    study = {"kind": "recovery", "sample_sizes": [rows], "methods": {"tested": method}, "replicates": replicates}
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "study.yaml").write_text(yaml.safe_dump({"studies": {"cost": study}}))
        workflow = ["--snakefile", HERE.parent / "Snakefile", "--cores", 1, "--configfile", "study.yaml"]
        return command("snakemake", "results/studies/cost/recovery.csv", *workflow, cwd=Path(scratch))


def replicate_cost(method: dict[str, str], rows: int, replicates: int, short: Measured) -> Measured:
    long = study_cost(method, rows, SHORT + replicates)
    return Measured((long.seconds - short.seconds) / replicates, long.megabytes)


def rows_of_the_table() -> list[Row]:
    ours: dict[str, str] = {}
    gies = {"peer": "gies"}
    # The first run of each may compile kernels or install the peer.
    ours_short, gies_short = (min(study_cost(method, 100, SHORT) for _ in range(2)) for method in (ours, gies))
    return [
        Row(
            f"A recovery replicate: 10 variables, 6 conditions of {rows:,} rows",
            "workflow",
            replicate_cost(ours, rows, 600, ours_short),
            "GIES, through the same workflow",
            replicate_cost(gies, rows, 120, gies_short).seconds,
        )
        for rows in (100, 2000)
    ]


if __name__ == "__main__":
    print(*rows_of_the_table(), sep="\n")
