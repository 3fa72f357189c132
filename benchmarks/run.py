"""Times every feature beside a peer or a stated baseline, and prints a Markdown table: run.py [GROUP...]

`make benchmark` runs every group but `large`, which takes twice as long as the others together. Linux only.
"""

import csv
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import HERE, Measured, Row, command, isolated, peer

IMPORTS = "import click, jinja2, jsonschema, networkx, numba, pandas, pyarrow.csv, scipy.linalg, yaml"


def _call(name: str, *arguments: Any) -> Any:
    import library

    result = getattr(library, name)(*arguments)
    return json.loads(json.dumps(result, default=lambda array: array.tolist()))


def library(name: str, *arguments: Any) -> tuple[Any, float]:
    """This process imports nothing large, since its size would count towards its commands' peaks."""
    return isolated(_call, name, *arguments)


def workflow(folder: Path, settings: dict[str, Any], target: str, cores: int = 2) -> Measured:
    for made in ("results", "paper_figures", "logs", ".snakemake"):
        shutil.rmtree(folder / made, ignore_errors=True)
    (folder / "settings.json").write_text(json.dumps(settings))
    return command("causalrates", "run", target, "--cores", cores, "--configfile", "settings.json", cwd=folder)


def replicates(folder: Path) -> Iterator[Row]:
    for size, count in ((100, 10**6), (10**4, 10**6), (10**12, 10**6), (10**4, 10**4)):
        (ours, draws), peak = library("replicate", size, count)
        yield Row(
            f"Two-variable replicate, N = {size:.0e}, {count:.0e} at once",
            "library",
            Measured(ours, peak),
            "NumPy's five draws",
            draws,
        )
    ours = Measured(library("replicate", 1000, 10**6)[0][0])
    yield Row("The same, N = 1e+03", "library", ours, "a loop over sumu", peer("two_variables", 1000))
    for name, seconds in zip(
        ("plain rows", "scipy.stats.wishart"), library("replicate_by_others", 10**4)[0], strict=True
    ):
        yield Row("The same, N = 1e+04", "library", ours, f"{name}, unevaluated", seconds)


def throughput(folder: Path) -> Iterator[Row]:
    study = {"truth": "S1", "w": 0.8, "eta": [0.5], "sample_sizes": [1000, 10000], "replicates": 5 * 10**7}
    target = "results/studies/large/rates.csv"
    small = {"studies": {"large": study | {"replicates": 20_000}}}
    workflow(folder, small, target)
    yield Row("A study of 4e4 replicates", "workflow", workflow(folder, small, target))
    one, two = (workflow(folder, {"studies": {"large": study}}, target, cores) for cores in (1, 2))
    yield Row(
        "1e8 replicates, one core", "workflow", one, "the library", 1e8 * library("replicate", 10**4, 10**6)[0][0]
    )
    yield Row("1e8 replicates, two cores", "workflow", two, "one core", one.seconds)


def job_usage(folder: Path) -> dict[str, Measured]:
    """The most that a job of each rule and study used. Snakemake samples twice a second, so short jobs are left out."""
    usage: dict[str, Measured] = {}
    for path in (folder / "logs").rglob("*.tsv"):
        (used,) = csv.DictReader(path.read_text().splitlines(), delimiter="\t")
        name = str(path.relative_to(folder / "logs").with_suffix("")).split("-")[0]
        if float(used["s"]) > 1:
            measured = Measured(float(used["cpu_time"]), float(used["max_rss"]) * 2**20 / 1e6)
            usage[name] = Measured(*map(max, usage.get(name, measured), measured))
    return usage


def papers(folder: Path) -> Iterator[Row]:
    workflow(folder, {"paper": {"scale": 0.05}}, "all")
    yield Row("Both papers", "workflow", workflow(folder, {}, "all"))
    yield Row("Both papers again, with nothing to do", "workflow", command("causalrates", "run", cwd=folder))
    (folder / "paper_figures" / "concentration.pdf").unlink()
    yield Row(
        "One figure again", "workflow", command("causalrates", "run", "paper_figures/concentration.pdf", cwd=folder)
    )
    cluster = HERE.parent / "config" / "cluster.yaml"
    yield Row(
        "Dry run of the cluster config",
        "workflow",
        command("causalrates", "run", "-n", "--configfile", cluster, cwd=folder),
    )


def _ten_times_the_papers(folder: Path) -> Iterator[Row]:
    usual = workflow(folder, {}, "all")
    before = job_usage(folder)
    yield Row(
        "Both papers, ten times the replicates",
        "workflow",
        workflow(folder, {"paper": {"scale": 10}}, "all"),
        "the default",
        usual.seconds,
    )
    after = job_usage(folder)
    worst = max(before.keys() & after.keys(), key=lambda job: after[job].megabytes / before[job].megabytes)
    yield Row(f"Its job that grew most, {worst}, from {before[worst].megabytes:.0f} MB", "workflow", after[worst])


def _edges(folder: Path, d: int, kind: str, n: int, conditions: int = 1, with_peer: bool = True) -> Row:
    (seconds, ours), peak = library("edges", d, kind, n, conditions, folder / "scores.npy" if with_peer else None)
    work = f"Edge probabilities, d = {d}, {kind} data" + (f", {conditions} conditions" if conditions > 1 else "")
    if not with_peer:
        return Row(work, "library", Measured(seconds, peak))
    other, theirs = peer("edges", folder / "scores.npy")
    gap = max(abs(a - b) for mine, its in zip(ours, theirs, strict=True) for a, b in zip(mine, its, strict=True))
    return Row(work, "library", Measured(seconds, peak), f"sumu.aps alone (agrees to {gap:.0e})", other)


def edges(folder: Path) -> Iterator[Row]:
    yield _edges(folder, 5, "weak", 200, with_peer=False)
    for d in (16, 18):
        yield _edges(folder, d, "weak", 200)
        yield _edges(folder, d, "strong", 5000)
    yield _edges(folder, 16, "dense", 1000)
    yield _edges(folder, 16, "weak", 50, 17)
    yield Row("2,000 exact samples with effects, d = 18", "library", Measured(*library("effects", 18)))
    for kind in ("weak", "strong"):
        ours = Measured(*library("best_dag", kind, folder / "table.npy"))
        yield Row(
            f"Most probable DAG, d = 14, {kind} data",
            "library",
            ours,
            "causal-learn's A*",
            peer("best_dag", folder / "table.npy"),
        )


def large(folder: Path) -> Iterator[Row]:
    yield _edges(folder, 20, "weak", 200)
    yield _edges(folder, 24, "strong", 5000, with_peer=False)
    library("write_table", folder / "24.csv", 24, "weak", 100, 3)
    yield Row(
        "analyse, d = 24, weak data, 3 conditions",
        "command",
        command("causalrates", "analyse", "24.csv", "--target-column", "target", "--out", "out", cwd=folder),
    )
    yield from _ten_times_the_papers(folder)


def confidence(folder: Path) -> Iterator[Row]:
    for kind in ("strong", "weak"):
        (alone, with_table, size), peak = library("confidence", 5, kind, folder)
        matrices, sets = peer("all_scores", folder / "table.npy", folder / "dags.npy")
        work = f"Confidence set, d = 5, {kind} data, {size:,} retained"
        yield Row(work, "library", Measured(alone, peak), "gies, scores of its graphs", matrices)
        yield Row("The same with its table", "library", Measured(with_table), "gies, scores of its graphs", matrices)
        yield Row("The same with its table", "library", Measured(with_table), "gies, given parent sets", sets)
    for kind in ("strong", "weak"):
        (_, with_table, size), peak = library("confidence", 6, kind, folder)
        yield Row(
            f"Confidence set and table, d = 6, {kind} data, {size:,} retained", "library", Measured(with_table, peak)
        )


def files(folder: Path) -> Iterator[Row]:
    analyse = "causalrates", "analyse", "--out", "out"
    yield Row(
        "--help",
        "command",
        command("causalrates", "--help", cwd=folder, repeats=9),
        "import click",
        command("python", "-c", "import click", cwd=folder, repeats=9).seconds,
    )
    library("write_table", folder / "small.csv", 5, "strong", 200)
    yield Row(
        "analyse, 200 × 5, first run",
        "command",
        command(*analyse, "small.csv", cwd=folder, NUMBA_CACHE_DIR=str(folder / "cold")),
    )
    imports = command("python", "-c", IMPORTS, cwd=folder, repeats=5).seconds
    yield Row(
        "analyse, 200 × 5",
        "command",
        command(*analyse, "small.csv", cwd=folder, repeats=5),
        "importing its dependencies",
        imports,
    )
    yield Row("The same", "workflow", workflow(folder, {"analyses": {"small": {"files": ["small.csv"]}}}, "analyses"))
    columns = "--columns", ",".join(f"v{node:02}" for node in range(10))
    for name, d, n, reader in (
        ("long.csv", 10, 10**7, "read_csv('long.csv')"),
        ("long.parquet", 10, 10**7, "read_parquet('long.parquet')"),
        ("wide.csv", 500, 20_000, "read_csv('wide.csv')"),
        ("sheet.xlsx", 10, 50_000, "read_excel('sheet.xlsx')"),
    ):
        library("write_table", folder / name, d, "weak", n)
        other = command("python", "-c", f"import pandas; pandas.{reader}", cwd=folder).seconds
        yield Row(
            f"analyse, {n:,} × {d}, {name.split('.')[1]}",
            "command",
            command(*analyse, name, *columns, cwd=folder),
            "pandas, reading alone",
            other,
        )
        (folder / name).unlink()


def growth(folder: Path) -> Iterator[Row]:
    analyse = "causalrates", "analyse", "table.parquet", "--target-column", "target", "--condition-column", "batch"
    for sizes in (((11, 10**4), (11, 10**5), (11, 10**6)), ((11, 200), (110, 200), (1100, 200))):
        before = float("nan")
        for conditions, rows in sizes:
            library("write_batches", folder / "table.parquet", conditions, rows)
            used = command(*analyse, "--out", "out", cwd=folder, repeats=2)
            work = f"analyse, {conditions:,} conditions of {rows:,} rows"
            yield Row(work, "command", used, "a tenth of that" * (before == before), before)
            before = used.seconds


def plans(folder: Path) -> Iterator[Row]:
    for d in (2, 3, 8):
        (ours, rows), peak = library("plan", d)
        yield Row(f"Plan, d = {d}", "library", Measured(ours, peak), "its replicates from plain rows (projected)", rows)
    spec = library("plan_spec", 3)[0]
    (folder / "model.yaml").write_text(json.dumps(spec))
    yield Row("Plan, d = 3", "command", command("causalrates", "plan", "model.yaml", "--out", "out", cwd=folder))
    yield Row("Plan, d = 3", "workflow", workflow(folder, {"plans": {"three": spec}}, "plans"))
    yield Row("Best allocation, d = 12, dense", "library", Measured(*library("allocation", 12)))


def main(names: list[str]) -> None:
    groups = {
        group.__name__: group
        for group in (replicates, throughput, papers, edges, confidence, files, growth, plans, large)
    }
    if unknown := set(names) - groups.keys():
        sys.exit(f"No group {min(unknown)!r}. Choose from {', '.join(groups)}.")
    processor = next(line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line)
    print(f"{processor.split(': ')[1]}, {len(os.sched_getaffinity(0))} cores\n")
    print("| Work | Through | Time | Peak MB | Beside | Its time | Ratio |\n|---|---|--:|--:|---|--:|--:|")
    for name in names or list(groups)[:-1]:
        with tempfile.TemporaryDirectory() as folder:
            for row in groups[name](Path(folder)):
                print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
