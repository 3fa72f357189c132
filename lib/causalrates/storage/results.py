"""Reads a finished study back."""

import json
from pathlib import Path

import pandas as pd

from causalrates.storage.shards import read_summaries
from causalrates.studies.fitting import Results

_LABELS = dict.fromkeys(("truth", "rival", "outcome"), str)


def read_results(folder: Path) -> Results:
    rates, cells = (
        pd.read_csv(folder / name, dtype=_LABELS, float_precision="round_trip", keep_default_na=False, na_values="")
        for name in ("rates.csv", "cells.csv")
    )
    spec = json.loads((folder / "provenance.json").read_text(encoding="utf-8"))["settings"]
    return Results(spec, rates, cells, read_summaries(folder / "summary.parquet"))
