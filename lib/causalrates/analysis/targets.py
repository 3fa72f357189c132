"""What the interventions did to each target."""

import math
from dataclasses import dataclass
from typing import Literal

from causalrates import defaults
from causalrates.graphs.dags import Dag
from causalrates.inference.result import Posterior
from causalrates.scores.adaptive.targets import LEAST_SCALE

Kind = Literal["hard", "shift", "none", "acted", "unclear", "assumed"]


@dataclass(frozen=True)
class Target:
    """A variable that was intervened on, over all the conditions that did so.

    Attributes:
        moved, spread: the change in its mean, and its standard deviation, both in units of its usual standard
            deviation. None where there is nothing to compare with.
        hard, shift, none: the probabilities that it was cut from its parents, moved or scaled while it kept them,
            or left as it was.
        kind: the one of those three that is sure, or "none" if that is likelier than not; "acted" if only that
            something happened is sure; "unclear"; or "assumed" where the model takes it as hard without asking.
        text: the same in words.
    """

    name: str
    moved: float | None
    spread: float | None
    hard: float
    shift: float
    none: float
    kind: Kind
    text: str


def _reading(hard: float, shift: float, none: float, has_parents: bool, is_fixed: bool) -> tuple[Kind, str]:
    if none > 0.5:
        return "none", "no effect" if none >= defaults.SURE else "probably no effect"
    if hard + shift < defaults.SURE:
        return "unclear", "not surely more than conditions vary anyway"
    if hard >= defaults.SURE and is_fixed:
        return "hard", "hard: held at a fixed value"
    if not has_parents:  # the two then differ only in what they expect of the spread
        return "acted", "acted; with no parents to cut, hard and shift cannot be told apart"
    if hard >= defaults.SURE:
        return "hard", "hard: cut from its parents"
    if shift >= defaults.SURE:
        return "shift", "a shift: it still follows its parents"
    return "acted", "acted; hard or a shift"


def targets_of(result: Posterior, graph: Dag) -> list[Target]:
    """In the order of the variables. `graph` says which have parents."""
    targets = []
    for name, row in result.interventions.to_dict("index").items():
        node = result.names.index(name)
        has_parents = bool(graph[:, node].any())
        kind, text = _reading(row["hard"], row["shift"], row["none"], has_parents, row["spread"] < LEAST_SCALE)
        if result.statistics.targets[:, node].all():
            kind, text = "assumed", "taken as hard: it is a target in every row"
        elif result.model == "textbook":
            kind, text = "assumed", "taken as hard by the textbook model"
        moved, spread = (row[key] if math.isfinite(row[key]) else None for key in ("moved", "spread"))
        targets.append(Target(name, moved, spread, row["hard"], row["shift"], row["none"], kind, text))
    return targets
