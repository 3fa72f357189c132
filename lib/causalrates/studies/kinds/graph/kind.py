"""Up to eight variables: how fast does the posterior over all DAGs settle on each edge?"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from causalrates.studies.kind import Cost, Evaluator
from causalrates.studies.kinds.graph.settings import GraphSettings
from causalrates.studies.scatters import ScatterCell, ScatterKind, Source, split_rows

if TYPE_CHECKING:
    import pandas as pd

    from causalrates.figures.style import Drawing
    from causalrates.studies.finished import FinishedStudy
    from causalrates.studies.fitting import StudyOutcomes


class Graph(ScatterKind[GraphSettings]):
    settings = GraphSettings
    schema = Path(__file__).with_name("schema.yaml")

    def cells(self, settings: GraphSettings) -> Iterator[ScatterCell]:
        model = settings.model
        laws = [model.law(each) for each in settings.interventions]
        for size in settings.sample_sizes:
            counts = split_rows(size, settings.conditions)
            yield ScatterCell({"N": size}, tuple(Source(rows, (law,)) for rows, law in zip(counts, laws, strict=True)))

    def cost(self, settings: GraphSettings, cell: ScatterCell) -> Cost:
        sums_over_dags = 2 * len(settings.edges) + 2
        return Cost(cell.seconds_to_draw + sums_over_dags * 5e-8 * cell.variables * 2**cell.variables)

    def outcomes(self, settings: GraphSettings, cell: ScatterCell) -> Evaluator:
        from causalrates.studies.kinds.graph.outcomes import evaluator

        return evaluator(settings, cell)

    def fit(self, settings: GraphSettings, measured: "StudyOutcomes") -> dict[str, "pd.DataFrame"]:
        from causalrates.studies.kinds.graph.fit import fit

        return fit(settings, measured)

    def figure(self, study: "FinishedStudy[GraphSettings]") -> "Drawing":
        from causalrates.studies.kinds.graph.figure import overview

        return overview(study)

    def grid_figure(self, study: "FinishedStudy[GraphSettings]") -> "Drawing":
        from causalrates.studies.kinds.graph.grid_figure import overview

        return overview(study)


KIND = Graph()
