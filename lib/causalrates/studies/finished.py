"""A finished study, as figures and claims read it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

import pandas as pd

from causalrates.storage.spreadsheets import unguarded
from causalrates.studies.fitting import summaries_by_point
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
        """With a grid, those of its first point."""
        return self.study.settings

    @property
    def swept(self) -> list[str]:
        """The columns that the grid added to the tables."""
        return list(self.study.label)

    def at_point(self, number: int) -> "FinishedStudy[SettingsT]":
        """One point of the grid, as if it were a study of its own."""
        point, cells = self.study.points[number], self.study.cell_numbers[number]
        tables = {}
        for name, table in self.tables.items():
            for column, value in point.label.items():
                table = table[table[column].isna() if value is None else table[column] == value]
            renumbered = {"cell": table["cell"].map(cells.index)} if "cell" in table else {}
            tables[name] = table.assign(**renumbered).reset_index(drop=True)
        return FinishedStudy(point, tables, summaries_by_point(self.study, self.summaries)[number])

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
    labels = [each.label for each in study.all_cells()] + [each.label for each in study.grid]
    texts = {name for label in labels for name, value in label.items() if isinstance(value, str)}
    texts |= {"rival", "outcome"}
    tables = {name: _read_table(folder / f"{name}.csv", texts) for name in (*study.kind.tables, "cells")}
    return FinishedStudy(study, tables, read_summaries(folder / "summary.parquet"))
