"""A kind of study from outside the library: estimators of a normal centre, compared on the same rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from causalrates.storage.user_code import file_of, load
from causalrates.studies.kind import Cell, Outcome, Part, StudyKind


@dataclass(frozen=True)
class Settings:
    methods: Mapping[str, str]
    sample_sizes: tuple[int, ...]
    spread: float = 1.0


class Centres(StudyKind):
    settings = Settings
    tables = ("errors", "differences")
    further_figures = ("again",)

    def parts(self, settings):
        return {
            name: Part(replace(settings, methods={name: method}), files=(str(file_of(method)),))
            for name, method in settings.methods.items()
        }

    def cells(self, settings):
        return [Cell({"method": name, "rows": rows}) for name in settings.methods for rows in settings.sample_sizes]

    def simulate(self, settings, cell, block):
        return settings.spread * block.stream(cell.label["rows"]).standard_normal(cell.label["rows"])

    def outcomes(self, settings, cell):
        estimate = load(settings.methods[cell.label["method"]])
        return lambda rows: {"squared": Outcome(estimate(rows) ** 2), "rises": Outcome(rows[1] > rows[0])}

    def fit(self, settings, measured):
        import pandas as pd

        first, second = list(settings.methods)[:2]
        pairs = zip(measured.replicates(first), measured.replicates(second), strict=True)
        gaps = pd.concat(a[["rows", "replicate"]].assign(gap=b["squared"] - a["squared"]) for a, b in pairs)
        return {"errors": measured.cells.query("outcome == 'squared'"), "differences": gaps}

    def figure(self, study):
        from causalrates.figures.style import panels

        figure, (axes,) = panels(1)
        axes.plot("rows", "mean", "o", data=study.tables["errors"])
        return figure, study.tables["errors"]

    def again(self, study):
        return self.figure(study)[0], study.tables["differences"]


KIND = Centres()
