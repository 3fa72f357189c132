"""Two variables, with a share η of observational rows: how fast does the posterior find the truth?"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from causalrates.bivariate import structures
from causalrates.studies.kind import Cost, Evaluator
from causalrates.studies.kinds.bivariate.settings import BivariateSettings
from causalrates.studies.scatters import ScatterCell, ScatterKind, Source

if TYPE_CHECKING:
    import pandas as pd

    from causalrates.figures.style import Drawing
    from causalrates.studies.finished import FinishedStudy
    from causalrates.studies.fitting import StudyOutcomes


class Bivariate(ScatterKind[BivariateSettings]):
    settings = BivariateSettings
    schema = Path(__file__).with_name("schema.yaml")

    def cells(self, settings: BivariateSettings) -> Iterator[ScatterCell]:
        model = structures.model(settings.truth, settings.w, settings.variances)
        observed, intervened = (model.law(each) for each in structures.design(settings.intervention_value))
        for eta, size in product(settings.eta, settings.sample_sizes):
            n = round(eta * size)
            label = {"eta": eta, "N": size, "n": n, "m": size - n}
            yield ScatterCell(label, (Source(n, (observed,)), Source(size - n, (intervened,))))

    def cost(self, settings: BivariateSettings, cell: ScatterCell) -> Cost:
        return Cost(cell.seconds_to_draw)

    def outcomes(self, settings: BivariateSettings, cell: ScatterCell) -> Evaluator:
        from causalrates.studies.kinds.bivariate.outcomes import evaluator

        return evaluator(settings, cell)

    def fit(self, settings: BivariateSettings, measured: "StudyOutcomes") -> dict[str, "pd.DataFrame"]:
        from causalrates.studies.kinds.bivariate.fit import fit

        return fit(settings, measured)

    def figure(self, study: "FinishedStudy[BivariateSettings]") -> "Drawing":
        from causalrates.studies.kinds.bivariate.figure import overview

        return overview(study)

    def grid_figure(self, study: "FinishedStudy[BivariateSettings]") -> "Drawing":
        from causalrates.studies.kinds.bivariate.grid_figure import overview

        return overview(study)


KIND = Bivariate()
