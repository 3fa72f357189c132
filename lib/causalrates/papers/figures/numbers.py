"""The numbers beside a figure of several studies."""

from collections.abc import Sequence

import pandas as pd

from causalrates.studies.finished import FinishedStudy


def stacked(studies: Sequence[FinishedStudy], tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One table from several, with a first column that names the study."""
    named = {study.name: table for study, table in zip(studies, tables, strict=True)}
    return pd.concat(named, names=["study"]).reset_index(level=0).dropna(axis=1, how="all")
