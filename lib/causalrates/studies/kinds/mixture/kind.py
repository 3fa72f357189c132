"""Rows from two DAGs: does the confidence set keep that mixture, and can a single DAG pass for it?"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from causalrates.models.linear import LinearModel
from causalrates.studies.kind import Cell, Cost, Evaluator, Replicates, StudyKind
from causalrates.studies.kinds.mixture.settings import MixtureSettings

if TYPE_CHECKING:
    import pandas as pd

    from causalrates.figures.style import Drawing
    from causalrates.studies.finished import FinishedStudy
    from causalrates.studies.fitting import StudyOutcomes


class Mixtures(StudyKind[MixtureSettings, Cell]):
    settings = MixtureSettings
    schema = Path(__file__).with_name("schema.yaml")
    block_size = 50

    def cells(self, settings: MixtureSettings) -> Iterator[Cell]:
        for values in product(settings.truths, settings.weight, settings.sample_sizes, settings.signal):
            yield Cell(dict(zip(("truth", "weight", "n", "signal"), values, strict=True)))

    def cost(self, settings: MixtureSettings, cell: Cell) -> Cost:
        pairs = settings.test_pairs * (1 + len(settings.rivals))
        return Cost(cell.label["n"] * (3e-7 + 3e-6 * pairs), 500 + cell.label["n"] // 80)

    def simulate(self, settings: MixtureSettings, cell: Cell, block: Replicates) -> np.ndarray:
        """Tables of rows, since a mixture does not show in their scatter."""
        label = cell.label
        first, second = (
            LinearModel.with_signal(dag, settings.variables, label["signal"]).law().loading
            for dag in settings.dags(label["truth"])
        )
        # Two streams, so that a block's first tables are the same however many follow.
        keys = [str(value) for value in label.values()]
        noise = block.stream("noise", *keys).standard_normal((block.size, label["n"], 3))
        from_second = block.stream("labels", *keys).random((block.size, label["n"], 1)) < label["weight"]
        return np.where(from_second, noise @ second.T, noise @ first.T)

    def outcomes(self, settings: MixtureSettings, cell: Cell) -> Evaluator:
        from causalrates.studies.kinds.mixture.outcomes import evaluator

        return evaluator(settings, cell)

    def fit(self, settings: MixtureSettings, measured: "StudyOutcomes") -> dict[str, "pd.DataFrame"]:
        rates = measured.cells.rename(columns={"mean": "estimate"})
        return {"rates": rates[["truth", "weight", "n", "signal", "outcome", "estimate", "std_error"]]}

    def figure(self, study: "FinishedStudy[MixtureSettings]") -> "Drawing":
        from causalrates.studies.kinds.mixture.figure import overview

        return overview(study)


KIND = Mixtures()
