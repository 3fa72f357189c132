"""What the report costs beside the posterior, or with `accuracy` the simulated figures of docs/report.md."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from harness import HERE, Measured, Row, best_time, command, isolated
from run import IMPORTS


def reporting(variables: int) -> tuple[float, float]:
    """The seconds for a posterior's edges, and for all else that `analyse` finds and writes."""
    import causalrates as cr
    from causalrates.models.worlds import WORLDS, RandomGraph, simulate
    from causalrates.reports.analysis import analysis_files
    from causalrates.storage.provenance import provenance

    def timed(size: int) -> tuple[float, float]:
        frame, _ = simulate(WORLDS["ideal"], np.random.default_rng(0), RandomGraph(size), targets=4, rows=300)
        results: list = []

        def fit() -> None:
            results.append(cr.posterior(frame, "target", "condition", effort=0.05, engine=engine))
            results.append(results[0].edges)

        return best_time(fit, 0), best_time(lambda: analysis_files(cr.analyse(results[0]), provenance({"log": 0})), 0)

    engine = "exact" if variables <= 24 else "sampler"
    timed(8)  # loads the kernels
    return timed(variables)


def times() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command("causalrates", "init", cwd=folder)
        words = "causalrates", "analyse", "example.csv", "--target-column", "target", "--out", "out"
        ours = command(*words, cwd=folder, repeats=6)
        imports = command("python", "-c", IMPORTS, cwd=folder, repeats=5).seconds
        print(Row("Analyse the example", "command", ours, "Importing its libraries", imports), flush=True)
    for variables in (16, 20, 200, 500):
        (fitting, rest), megabytes = isolated(reporting, variables)
        beside = "The posterior" + ", at an effort of 0.05" * (variables > 24)
        print(Row(f"The report, d = {variables}", "library", Measured(rest, megabytes), beside, fitting), flush=True)


def accuracy() -> None:
    sys.path.append(str(HERE.parent / "tests"))
    from test_analysis import extrapolation_errors
    from test_responses import false_discovery_shares

    for controls, batch in ((1, 0), (2, 0.1), (2, 0.3), (5, 0.3), (1, 0.3)):
        false, power = false_discovery_shares(np.random.default_rng(11), controls, batch, 1000)
        print(f"| {controls} | {batch} sd | {false.mean():.1%} | {power.mean():.0%} |")
    moves, errors, misjudged = extrapolation_errors(range(200, 240), 15)
    print(f"{len(moves) // 2} findings move by {moves.mean():.3f}.", end=" ")
    print(f"Errors: {errors.mean():.3f} on average, {errors.max():.2f} at most; {misjudged.mean():.1%} misjudged.")


if __name__ == "__main__":
    accuracy() if sys.argv[1:] == ["accuracy"] else times()
