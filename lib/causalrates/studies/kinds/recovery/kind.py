"""The recovery kind: its cells, its parts and their costs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causalrates.errors import InputError, suggestion
from causalrates.inference.exact.limits import MOST_EXACT, memory_needed, seconds_needed
from causalrates.models.worlds.graphs import FixedGraph, RandomGraph, check_targets
from causalrates.storage.user_code import file_of
from causalrates.studies.kind import Cell, Cost, Evaluator, Part, Replicates, StudyKind
from causalrates.studies.kinds.recovery.columns import RESERVED
from causalrates.studies.kinds.recovery.settings import (
    Method,
    RecoverySettings,
    Scenario,
    graphs_of,
    methods_of,
    scenarios_of,
)
from causalrates.studies.kinds.recovery.sweeps import Label, columns_of, swept

if TYPE_CHECKING:
    import pandas as pd

    from causalrates.figures.style import Drawing
    from causalrates.studies.finished import FinishedStudy
    from causalrates.studies.fitting import StudyOutcomes

DEFAULT_TARGETS = 5
MOST_VALUES = 2 * 10**8  # in one simulated table


@dataclass(frozen=True)
class RecoveryCell(Cell):
    graph: RandomGraph | FixedGraph
    targets: int | Sequence[str]
    rows: int
    scenario: Scenario
    method: Method

    @property
    def values(self) -> int:
        """The numbers in its table."""
        treated = self.targets if isinstance(self.targets, int) else len(self.targets)
        return (1 + treated) * self.rows * self.graph.variables


def _joined(world: Label, method: Label, graph: Label, targets: Label, rows: int) -> Label:
    label = {"world": world["world"], "method": method["method"], "variables": graph["variables"], "rows": rows}
    listed = [item for part in (graph, targets, world, method) for item in part.items()]
    return label | dict(listed)


def _check_names(settings: RecoverySettings) -> None:
    """Each row of the tables must say what it is about."""
    if settings.baseline is not None and settings.baseline not in settings.methods:
        raise InputError(
            f"The baseline {settings.baseline!r} is no method. {suggestion(settings.baseline, settings.methods)}"
        )
    worlds = Counter(
        world
        for name, entry in settings.worlds.items()
        for world in {label["world"] for label, _ in scenarios_of(name, entry)}
    )
    if twice := [world for world, entries in worlds.items() if entries > 1]:
        raise InputError(f"Two worlds are called {twice[0]}, one of them from a list of presets. Rename the other.")
    columns = Counter(RESERVED)
    for entries in ([settings.graphs], settings.worlds.values(), settings.methods.values()):
        columns.update(columns_of(entries))
    if taken := [column for column, uses in columns.items() if uses > 1]:
        raise InputError(f"The list for `{taken[0]}` needs a column, and that name is taken. Rename the argument.")


class Recovery(StudyKind[RecoverySettings, RecoveryCell]):
    settings = RecoverySettings
    schema = Path(__file__).with_name("schema.yaml")
    tables = ("recovery", "overall", "differences", "calibration")
    further_figures = ("calibration",)

    def parts(self, settings: RecoverySettings) -> dict[str, Part[RecoverySettings]]:
        _check_names(settings)
        parts = {}
        for (world_name, world), (method_name, entry) in product(settings.worlds.items(), settings.methods.items()):
            _, method = next(methods_of(method_name, entry))
            generator = file_of(world["function"]) if "function" in world else None
            files = method.code[0], method.lock, generator, settings.graphs.get("file")
            alone = replace(settings, worlds={world_name: world}, methods={method_name: entry}, baseline=None)
            parts[f"{world_name}/{method_name}"] = Part(alone, tuple(str(file) for file in files if file))
        return parts

    def cells(self, settings: RecoverySettings) -> Iterator[RecoveryCell]:
        scenarios = [each for name, entry in settings.worlds.items() for each in scenarios_of(name, entry)]
        methods = [each for name, entry in settings.methods.items() for each in methods_of(name, entry)]
        grid = product(
            scenarios, methods, graphs_of(settings), swept(settings.targets, "targets"), settings.sample_sizes
        )
        for (of_world, scenario), (of_method, method), (of_graph, graph), (of_targets, targets), rows in grid:
            if not isinstance(targets, list):
                targets = min(DEFAULT_TARGETS, graph.variables) if targets is None else int(targets)
            check_targets(targets, graph.names)
            label = _joined(of_world, of_method, of_graph, of_targets, rows)
            cell = RecoveryCell(label, graph, targets, rows, scenario, method)
            if cell.values > MOST_VALUES:
                raise InputError(
                    f"A table may hold {MOST_VALUES:.0e} numbers, and {rows:,} rows a condition give {cell.values:.2g}."
                )
            yield cell

    def cost(self, settings: RecoverySettings, cell: RecoveryCell) -> Cost:
        variables, megabytes = cell.graph.variables, 1000 + 100 * cell.values // 10**6
        seconds = 0.3 * (variables / 10) ** 2
        if not (cell.method.peer or cell.method.function):
            exact = variables <= MOST_EXACT and cell.method.arguments.get("engine") != "sampler"
            seconds = (
                0.03 + 4 * seconds_needed(variables) if exact else variables * cell.method.arguments.get("effort", 1)
            )
            megabytes += memory_needed(variables) // 10**6 if exact else 4 * variables
        if cell.method.peer == "gies":
            megabytes += 8 * variables**3 // 10**6  # it keeps a covariance matrix for each variable
        return Cost(min(seconds, cell.method.time_limit) + 3e-7 * cell.values, megabytes)

    def simulate(self, settings: RecoverySettings, cell: RecoveryCell, block: Replicates) -> Any:
        from causalrates.studies.kinds.recovery.trials import draw_trial

        return draw_trial(cell, block)

    def outcomes(self, settings: RecoverySettings, cell: RecoveryCell) -> Evaluator:
        from causalrates.studies.kinds.recovery.outcomes import evaluator

        return evaluator(cell, settings.level if settings.coverage else None)

    def fit(self, settings: RecoverySettings, measured: StudyOutcomes) -> Mapping[str, pd.DataFrame]:
        from causalrates.studies.kinds.recovery.tables import recovery_tables

        return recovery_tables(settings, measured)

    def figure(self, study: FinishedStudy[RecoverySettings]) -> Drawing:
        from causalrates.studies.kinds.recovery.figure import overview

        return overview(study)

    def calibration(self, study: FinishedStudy[RecoverySettings]) -> Drawing:
        from causalrates.studies.kinds.recovery.figure import calibration_curves

        return calibration_curves(study)


KIND = Recovery()
