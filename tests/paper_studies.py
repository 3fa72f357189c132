"""The studies behind the papers' figures and claims, run in memory on the workflow's own random streams."""

import functools
import tempfile
from pathlib import Path

import yaml

from causalrates.papers.figures.catalogue import PAPER_STUDIES
from causalrates.studies.aggregation import aggregate
from causalrates.studies.configured import configured_studies
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.fitting import fitted_tables
from causalrates.studies.measuring import measure
from causalrates.studies.stored import identity, write_outcomes
from oracles import ROOT
from projects import finish


def finish_from_rows(study):
    """The chain of a kind that keeps each replicate's outcomes."""
    with tempfile.TemporaryDirectory() as folder:
        path, span = Path(folder, f"0-{study.replicates}.parquet"), (0, study.replicates)
        write_outcomes(path, identity("outcomes", study.parts[""], *span), measure(study.parts[""], *span))
        summaries = aggregate(study, [path])
        return FinishedStudy(study, fitted_tables(study, summaries, [path]), summaries)


@functools.cache
def paper_studies(scale, seed=1):
    config = yaml.safe_load((ROOT / "config" / "config.yaml").read_text(encoding="utf-8"))
    entries = {name: config["paper"]["studies"][name] for name in PAPER_STUDIES}
    studies = configured_studies({"seed": seed, "paper": {"scale": scale, "studies": entries}})
    return {name.split("/")[1]: (finish if each.columns else finish_from_rows)(each) for name, each in studies.items()}
