"""How often does a confidence set keep each DAG?"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from causalrates.errors import InputError
from causalrates.models.linear import LinearModel
from causalrates.studies.kind import Cost, Evaluator
from causalrates.studies.kinds.retention.settings import RetentionSettings
from causalrates.studies.scatters import ScatterCell, ScatterKind, Source

if TYPE_CHECKING:
    import pandas as pd

    from causalrates.figures.style import Drawing
    from causalrates.studies.finished import FinishedStudy
    from causalrates.studies.fitting import Measurements


class Retention(ScatterKind[RetentionSettings]):
    settings = RetentionSettings
    schema = Path(__file__).with_name("schema.yaml")

    def cells(self, settings: RetentionSettings) -> Iterator[ScatterCell]:
        names, dags, mixture = settings.variables, settings.dags, settings.mixture
        if settings.sample_sizes[0] < len(names):
            raise InputError(f"Too few rows: {len(names)} variables need sample sizes of at least {len(names)}.")
        groups = [mixture.components] if mixture else [(truth,) for truth in settings.truths]
        decays: tuple[float | None, ...] = settings.decay or (None,)
        for group, rows, scale, decay in product(groups, settings.sample_sizes, settings.signal, decays):
            signal = scale * rows ** -(decay or 0)
            laws = tuple(LinearModel.with_signal(dags[name], names, signal).law() for name in group)
            label = {"truth": "+".join(group), "n": rows, "signal": signal}
            label |= {} if decay is None else {"decay": decay}
            for extra, weights in mixture.weightings(rows) if mixture else [({}, (1.0,))]:
                named = {f"weight_{index + 1}": weight for index, weight in enumerate(weights) if mixture}
                yield ScatterCell(label | extra | named, (Source(rows, laws, weights),))

    def design(self, settings: RetentionSettings) -> RetentionSettings:
        """A model that is only a rival can come and go."""
        return replace(settings, models={name: settings.models[name] for name in settings.simulated}, rivals=())

    def cost(self, settings: RetentionSettings, cell: ScatterCell) -> Cost:
        return Cost(cell.seconds_to_draw + 1e-8 * cell.variables**2 * (len(settings.rivals) + cell.variables))

    def outcomes(self, settings: RetentionSettings, cell: ScatterCell) -> Evaluator:
        from causalrates.studies.kinds.retention.outcomes import evaluator

        return evaluator(settings, cell)

    def fit(self, settings: RetentionSettings, measured: "Measurements") -> dict[str, "pd.DataFrame"]:
        from causalrates.studies.kinds.retention.fit import fit

        return fit(settings, measured)

    def figure(self, study: "FinishedStudy[RetentionSettings]") -> "Drawing":
        from causalrates.studies.kinds.retention.figure import overview

        return overview(study)


KIND = Retention()
