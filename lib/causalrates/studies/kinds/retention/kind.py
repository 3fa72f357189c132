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
from causalrates.studies.scatters import ScatterCell, ScatterKind, Source, split_rows

if TYPE_CHECKING:
    import pandas as pd

    from causalrates.figures.style import Drawing
    from causalrates.studies.finished import FinishedStudy
    from causalrates.studies.fitting import StudyOutcomes


def _check_rows(settings: RetentionSettings) -> None:
    """Each condition must determine the saturated model's regression of its free variables on its targets."""
    variables = len(settings.variables)
    if all(len(condition.target) == variables for condition in settings.conditions):
        raise InputError("Every condition sets every variable, so there is nothing to test.")
    for size in settings.sample_sizes:
        for condition, rows in zip(settings.conditions, split_rows(size, settings.conditions), strict=True):
            values = condition.intervention.values.values()
            # Targets that are set to constants act together as one intercept.
            needed = variables - len(values) + (len(values) if condition.spread else any(values))
            if rows >= max(needed, 1):
                continue
            if settings.observational:
                raise InputError(f"Too few rows: {variables} variables need sample sizes of at least {variables}.")
            raise InputError(
                f"Too few rows: the condition {condition.intervention.label} needs at least {max(needed, 1)}, and "
                f"gets {rows} of the sample size {size}. Raise that size, or the condition's share."
            )


class Retention(ScatterKind[RetentionSettings]):
    settings = RetentionSettings
    schema = Path(__file__).with_name("schema.yaml")

    def cells(self, settings: RetentionSettings) -> Iterator[ScatterCell]:
        names, dags, mixture = settings.variables, settings.dags, settings.mixture
        _check_rows(settings)
        interventions = [condition.intervention for condition in settings.conditions]
        groups = [mixture.components] if mixture else [(truth,) for truth in settings.truths]
        decays: tuple[float | None, ...] = settings.decay or (None,)
        for group, rows, scale, decay in product(groups, settings.sample_sizes, settings.signal, decays):
            signal = scale * rows ** -(decay or 0)
            models = [LinearModel.with_signal(dags[name], names, signal) for name in group]
            laws = [tuple(model.law(each) for model in models) for each in interventions]
            counts = split_rows(rows, settings.conditions)
            label = {"truth": "+".join(group), "n": rows, "signal": signal}
            label |= {} if decay is None else {"decay": decay}
            for extra, weights in mixture.weightings(rows) if mixture else [({}, (1.0,))]:
                named = {f"weight_{index + 1}": weight for index, weight in enumerate(weights) if mixture}
                sources = tuple(Source(count, own, weights) for count, own in zip(counts, laws, strict=True))
                yield ScatterCell(label | extra | named, sources)

    def design(self, settings: RetentionSettings) -> RetentionSettings:
        """A model that is only a rival can come and go."""
        return replace(settings, models={name: settings.models[name] for name in settings.simulated}, rivals=())

    def cost(self, settings: RetentionSettings, cell: ScatterCell) -> Cost:
        regressions = len(settings.rivals) + cell.variables * len(settings.conditions)
        return Cost(cell.seconds_to_draw + 1e-8 * cell.variables**2 * regressions)

    def outcomes(self, settings: RetentionSettings, cell: ScatterCell) -> Evaluator:
        from causalrates.studies.kinds.retention.outcomes import evaluator

        return evaluator(settings, cell)

    def fit(self, settings: RetentionSettings, measured: "StudyOutcomes") -> dict[str, "pd.DataFrame"]:
        from causalrates.studies.kinds.retention.fit import fit

        return fit(settings, measured)

    def figure(self, study: "FinishedStudy[RetentionSettings]") -> "Drawing":
        from causalrates.studies.kinds.retention.figure import overview

        return overview(study)

    def grid_figure(self, study: "FinishedStudy[RetentionSettings]") -> "Drawing":
        return self.figure(study)  # its panels take any column that varies


KIND = Retention()
