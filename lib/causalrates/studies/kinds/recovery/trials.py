"""One replicate's table, its truth, and the seed that methods get."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from causalrates.errors import InputError
from causalrates.graphs.dags import require_acyclic
from causalrates.models.worlds.graphs import LABELS
from causalrates.models.worlds.rows import simulate
from causalrates.storage import user_code
from causalrates.studies.kind import Replicates
from causalrates.studies.kinds.recovery.methods.worker import aligned

if TYPE_CHECKING:
    from causalrates.studies.kinds.recovery.kind import RecoveryCell


class Trial(NamedTuple):
    frame: pd.DataFrame
    names: list[str]
    weights: np.ndarray
    seed: int = 0

    @property
    def targets(self) -> np.ndarray:
        """A boolean row for each declared set of targets."""
        return np.array([np.isin(self.names, targets_in(label, self.names)) for label in self.frame["target"].unique()])


def targets_in(label: str, names: list[str]) -> list[str]:
    return [label] if label in names else [name for name in label.split("+") if name]


def _checked(frame: Any, weights: Any) -> Trial:
    if not (isinstance(frame, pd.DataFrame) and isinstance(weights, pd.DataFrame)):
        raise ValueError("It must return a DataFrame, or a DataFrame and the weights as another.")
    if missing := [name for name in [*weights.columns, *LABELS] if name not in frame]:
        raise ValueError(f"Its table has no column {missing[0]}. To hide a variable, leave it out of the weights too.")
    frame = frame.rename(columns=str).assign(target=frame["target"].astype(object).fillna("").astype(str))
    names = [name for name in frame if name in set(map(str, weights.columns))]
    trial = Trial(frame, names, aligned(weights, names, "the weights"))
    require_acyclic(trial.weights != 0, names, "the weights")
    if unknown := {name for label in frame["target"].unique() for name in targets_in(label, names)} - set(names):
        raise ValueError(f"Its target {min(unknown)} is not a variable.")
    return trial


def draw_trial(cell: RecoveryCell, block: Replicates) -> Trial:
    """The streams are named by nothing in the cell, so every method sees the same rows, and worlds are paired."""
    frame, weights = simulate(cell.scenario.world, block.stream("system"), cell.graph, cell.targets, cell.rows)
    seed = int(block.stream("method").integers(2**31))
    if cell.scenario.function is None:
        return Trial(frame, list(weights.columns), weights.to_numpy(), seed)
    # A function that draws from NumPy's global generator must still give every method the same rows.
    np.random.seed(block.stream("global").integers(2**31))
    generate = user_code.load(cell.scenario.function)
    made = generate(frame, weights.copy(), block.stream("function"), **cell.scenario.arguments)
    try:
        return _checked(*(made if isinstance(made, tuple) and len(made) == 2 else (made, weights)))._replace(seed=seed)
    except ValueError as error:
        raise InputError(f"The generator {cell.scenario.function} gave no usable data. {error}") from None
