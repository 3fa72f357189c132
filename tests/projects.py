"""Runs the workflow in a temporary folder, as a user would, or its chain in memory."""

import io
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import yaml

from causalrates.studies.configured import configured_studies
from causalrates.studies.evaluation import evaluate
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.fitting import fitted_tables
from causalrates.studies.sharding import shard_spans
from causalrates.studies.simulation import simulate
from causalrates.studies.study import Study
from causalrates.studies.summary import merge
from oracles import ROOT

PAIR = {
    "truth": "S1",
    "w": 0.8,
    "variances": [1.3, 0.7],
    "eta": [0.2, 0.6],
    "sample_sizes": [1000, 3000],
    "replicates": 7000,
}
MIXTURE = {
    "kind": "retention",
    "models": {"collider": "[a][b][c|a:b]", "chain": "[a][c|a][b|c]"},
    "mixture": {"components": ["collider", "chain"], "weights": [[0.5, 0.5], [0.9, 0.1]]},
    "signal": 0.4,
    "sample_sizes": [50],
    "replicates": 4000,
}
GRAPH = {
    "kind": "graph",
    "variables": ["$a", "b$", "c"],
    "edges": [{"cause": "$a", "effect": "b$", "weight": 0.8}],
    "conditions": [{}, {"target": "$a", "value": 2}],
    "sample_sizes": [10_000, 100_000],
    "replicates": 3600,
}
ALL_KINDS = {"pair": PAIR, "mixture": MIXTURE, "graph": GRAPH}


def study_of(given, seed=1, name="test"):
    return configured_studies({"seed": seed, "studies": {name: given}})[f"studies/{name}"]


def finish(study):
    """The chain of a kind that stores statistics. Each step gets only the record that its job would."""
    design, part = (Study.from_record(record) for record in (study.simulation_record(), study.evaluation_record()))
    summaries = {}
    for span in shard_spans(study):
        merge(summaries, evaluate(part, *span, (packed for _, packed in simulate(design, *span))))
    return FinishedStudy(study, fitted_tables(Study.from_record(study.record()), summaries), summaries)


def run(given, seed=1):
    return finish(study_of(given, seed))


def without_times(content):
    """A recovery study times its methods, and that alone may differ between runs."""
    if b"seconds" not in content:
        return content
    table = pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)
    table = table[table["outcome"] != "seconds"] if "outcome" in table else table
    return table.filter(regex="^(?!seconds)").to_csv(index=False).encode()


class Project:
    def __init__(self, folder, studies, root=ROOT, **settings):
        self.folder, self.root = Path(folder), root
        self.folder.mkdir(exist_ok=True)
        self.configure(studies, **settings)

    def configure(self, studies, **settings):
        (self.folder / "mine.yaml").write_text(yaml.safe_dump({"studies": studies, **settings}))

    def command(self, *arguments, cores=2):
        start = [
            sys.executable,
            "-m",
            "snakemake",
            "--snakefile",
            str(self.root / "Snakefile"),
            "--configfile",
            "mine.yaml",
        ]
        return [*start, "--cores", str(cores), *(arguments or ["studies"])]

    def attempt(self, *arguments, prefix=(), **options):
        command = [*prefix, *self.command(*arguments, **options)]
        return subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def run(self, *arguments, **options):
        """How many jobs of each working rule ran, or would."""
        result = self.attempt(*arguments, **options)
        assert result.returncode == 0, result.stdout
        jobs = Counter(re.findall(r"^(?:local)?rule (\w+):$", result.stdout, re.MULTILINE))
        return {
            rule: count for rule, count in jobs.items() if rule not in ("all", "studies", "analyses", "tests", "plans")
        }

    def tables(self):
        paths = [*self.folder.glob("results/**/*.csv"), *self.folder.glob("paper_figures/*.csv")]
        return {str(path.relative_to(self.folder)): without_times(path.read_bytes()) for path in paths}
