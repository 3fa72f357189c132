"""The table of all claims."""

from collections.abc import Mapping
from itertools import chain

import pandas as pd

from causalrates.papers.claims import exponent_shapes, extensions, formulas, paper_a, paper_b
from causalrates.studies.finished import FinishedStudy


def claims_table(studies: Mapping[str, FinishedStudy], seed: int) -> pd.DataFrame:
    claims = chain(
        formulas.claims(seed),
        paper_a.claims(studies),
        exponent_shapes.claims(seed),
        paper_b.claims(studies, seed),
        extensions.claims(studies),
    )
    return pd.DataFrame([claim.row() for claim in claims])
