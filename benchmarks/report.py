"""What the report costs beside the posterior, or with `accuracy` the simulated figures of docs/report.md."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from harness import HERE, Measured, Row, best_time, command, isolated
from run import IMPORTS

DATA_SETS = 400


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


def discoveries(variables: int, targets: int, rows: int, batch: float) -> list[str]:
    """The false discovery rate and the power beside one control: by default, and with no allowance for batches."""
    import causalrates as cr
    from causalrates.analysis.responses import response_table
    from causalrates.graphs.dags import ancestry
    from causalrates.models.worlds import RandomGraph, World, simulate

    counts = np.zeros((2, 3))
    for seed in range(DATA_SETS):
        rng = np.random.default_rng([2027, seed])
        frame, weights = simulate(World(batch=batch), rng, RandomGraph(variables, 1.2), targets=targets, rows=rows)
        paths, place = ancestry(weights.to_numpy() != 0), weights.columns.get_indexer
        result = cr.posterior(frame, "target", "condition")
        for own, fit in zip(counts, (result, replace(result, means="shared")), strict=True):
            table = response_table(fit, result.effects(samples=20), 0.95)
            true, found = paths[place(table["target"]), place(table["variable"])], table["responds"].to_numpy()
            own += (found & ~true).sum() / max(found.sum(), 1), (found & true).sum(), true.sum()
    return [f"{false / DATA_SETS:.1%} | {hits / true:.0%}" for false, hits, true in counts]


def accuracy() -> None:
    sys.path.append(str(HERE.parent / "tests"))
    from test_analysis import extrapolation_errors
    from test_responses import false_discovery_shares

    print("| Variables | Targets | Rows | Batch | False discovery rate | Power | The same with shared means |")
    for variables, targets, rows in ((4, 2, 60), (10, 5, 100), (14, 7, 30)):
        for batch in (0, 0.1, 0.3):
            wary, trusting = discoveries(variables, targets, rows, batch)
            print(f"| {variables} | {targets} | {rows} | {batch} | {wary} | {trusting} |", flush=True)
    for controls, batch in ((2, 0.1), (2, 0.3), (5, 0.3)):
        false, power = false_discovery_shares(np.random.default_rng(11), controls, batch, 1000)
        print(f"| {controls} controls | {batch} sd | {false.mean():.1%} | {power.mean():.0%} |")
    moves, errors, misjudged = extrapolation_errors(range(200, 240), 15)
    print(f"{len(moves) // 2} findings move by {moves.mean():.3f}.", end=" ")
    print(f"Errors: {errors.mean():.3f} on average, {errors.max():.2f} at most; {misjudged.mean():.1%} misjudged.")


if __name__ == "__main__":
    accuracy() if sys.argv[1:] == ["accuracy"] else times()
