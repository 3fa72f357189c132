"""What the interventions did to each target."""

import math
from dataclasses import dataclass
from typing import Literal

from causalrates import defaults
from causalrates.graphs.dags import Dag
from causalrates.inference.result import Posterior
from causalrates.scores.adaptive.targets import LEAST_SCALE

CLEAR = 0.9  # the share of their sum from which hard or shift is named
Kind = Literal["hard", "shift", "none", "acted", "assumed"]


@dataclass(frozen=True)
class Target:
    """A variable that was intervened on, over all the conditions that did so.

    Attributes:
        moved, spread: the change in its mean, and its standard deviation, both in units of its usual standard
            deviation. None where there is nothing to compare with.
        hard, shift, none: the probabilities that it was cut from its parents, moved or scaled while it kept them,
            or left as it was.
        kind: the one of those three that is more likely than not; "acted" if hard and shift are close,
            or the target has no parents to tell them apart; "assumed" where the model takes it as hard unchecked.
        probability: of that `kind`.
        text: the same in words.
    """

    name: str
    moved: float | None
    spread: float | None
    hard: float
    shift: float
    none: float
    kind: Kind
    probability: float
    text: str


def _reading(hard: float, shift: float, none: float, has_parents: bool, is_fixed: bool) -> tuple[Kind, float, str]:
    if none > 0.5:
        return "none", none, "no effect"
    if hard > 0.5 and is_fixed:
        return "hard", hard, "hard: held at a fixed value"
    if not has_parents:  # the two then differ only in what they expect of the spread
        return "acted", 1 - none, "acted; without parents, hard and shift are alike"
    if hard > max(0.5, CLEAR * (hard + shift)):
        return "hard", hard, "hard: cut from its parents"
    if shift > max(0.5, CLEAR * (hard + shift)):
        return "shift", shift, "a shift: it still follows its parents"
    return "acted", 1 - none, "acted, either hard or by a shift"


def targets_of(result: Posterior, graph: Dag) -> list[Target]:
    """In the order of the variables. `graph` says which have parents."""
    targets = []
    for name, row in result.interventions.to_dict("index").items():
        node, chances = result.names.index(name), (row["hard"], row["shift"], row["none"])
        kind, probability, text = _reading(*chances, bool(graph[:, node].any()), row["spread"] < LEAST_SCALE)
        if result.statistics.targets[:, node].all():
            kind, probability, text = "assumed", 1.0, "taken as hard: it is a target in every row"
        elif result.model == "textbook":
            kind, probability, text = "assumed", 1.0, "taken as hard by the textbook model"
        moved, spread = (row[key] if math.isfinite(row[key]) else None for key in ("moved", "spread"))
        hedge = "probably " * (probability < defaults.SURE)
        targets.append(Target(name, moved, spread, *chances, kind, probability, hedge + text))
    return targets
