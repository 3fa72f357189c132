"""A finished study, as figures and claims read it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

import pandas as pd

from causalrates.storage.spreadsheets import unguarded
from causalrates.studies.kind import SettingsT
from causalrates.studies.stored import read_summaries
from causalrates.studies.study import Study
from causalrates.studies.summary import Summaries


@dataclass(frozen=True)
class FinishedStudy(Generic[SettingsT]):
    """`tables` holds the kind's own tables and "cells", by name."""

    study: Study
    tables: dict[str, pd.DataFrame]
    summaries: Summaries

    @property
    def settings(self) -> SettingsT:
        return self.study.settings

    @property
    def name(self) -> str:
        """As in the config."""
        return self.study.name.split("/")[1]

    @property
    def cells(self) -> pd.DataFrame:
        return self.tables["cells"]

    @property
    def rates(self) -> pd.DataFrame:
        return self.tables["rates"]

    def outcome(self, name: str) -> pd.DataFrame:
        """The rows of `cells` about one outcome."""
        return self.cells[self.cells["outcome"] == name]


def _read_table(path: Path, texts: set[str]) -> pd.DataFrame:
    options = {"float_precision": "round_trip", "keep_default_na": False, "na_values": ""}
    table = pd.read_csv(path, dtype=dict.fromkeys(texts, str), **options)
    return table.assign(**{name: table[name].map(unguarded, na_action="ignore") for name in texts & set(table)})


def read_study(folder: Path) -> FinishedStudy:
    """From its folder under `results/`."""
    study = Study.from_record(json.loads((folder / "provenance.json").read_text(encoding="utf-8"))["settings"])
    # A model or a method may be called 1, and must stay text.
    texts = {name for cell in study.all_cells() for name, value in cell.label.items() if isinstance(value, str)}
    texts |= {"rival", "outcome"}
    tables = {name: _read_table(folder / f"{name}.csv", texts) for name in (*study.kind.tables, "cells")}
    return FinishedStudy(study, tables, read_summaries(folder / "summary.parquet"))
