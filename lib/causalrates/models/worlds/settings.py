"""The departures from the ideal model, and twenty named worlds."""

import math
from dataclasses import dataclass
from typing import Literal

from causalrates.errors import InputError, suggestion

_SHARES = ("dropped_edges", "precise", "shift_share", "failed", "undeclared", "outliers", "missing")
_SIZES = ("distance", "off_target", "batch", "drift", "skewness", "outlier_size", "curvature", "hidden_causes")
_POSITIVE = ("least_weight", "least_noise", "precise_noise", "hidden_children", "hidden_loading")


@dataclass(frozen=True)
class World:
    """How rows come about. `World()` is the ideal model, and the settings combine freely.

    A variable's *usual sd* is its standard deviation under observation, leaving curvature, batch and drift aside.
    An ideal intervention cuts its target from its parents and draws it from N(±U(1, 2) · usual sd, usual sd²).

    Args:
        least_weight, most_weight: weights are ±U(least, most), unless the graph gives them.
        least_noise, most_noise: noise sds are U(least, most), unless the graph gives variances.
        dropped_edges: the chance that an edge of the graph is left out, of the rows and of the truth.
        precise, precise_noise: the chance that a node with parents has its noise sd multiplied by `precise_noise`.
        interventions: "hard", or "shift", in which the target keeps its parents and its noise, and its mean moves.
        shift_share: under "shift", the chance that an intervention is one. The rest are hard.
        knock_down: the share of its incoming weights and of its noise sd that a shifted target loses.
        distance: multiplies the mean that an intervention sets or adds.
        failed: the chance that an intervention does nothing to its target.
        off_target: how many more nodes an intervention touches. Each is shifted by ±U(1, 2) noise sds, and has its
            noise sd multiplied by a factor between ½ and 2 that is uniform in its logarithm.
        undeclared: the chance that a condition's target is left out of the table.
        batch: the sd of each intercept from one condition to the next, in noise sds.
        drift: in each condition, weights are multiplied by 1 + drift · z and noise sds by exp(drift · z), z ~ N(0, 1).
        degrees_of_freedom: makes the noise Student's t, at the same variance. It must be above 2.
        skewness: makes the noise a centred gamma variable, at the same variance. At 2 it is exponential.
        outliers, outlier_size: the chance that a cell is recorded with a normal error of `outlier_size` usual sds.
        curvature: each edge passes its cause, in usual sds, through z + c (√(1 + z²) − 1.35), c ~ U(±curvature).
        hidden_causes, hidden_children, hidden_loading: unmeasured N(0, 1) causes, each of that many nodes, with
            weights ±U(loading / 2, loading).
        missing: the chance that a cell is empty, whatever its value.

    >>> World(interventions="shift", batch=0.3).batch
    0.3
    """

    least_weight: float = 0.2
    most_weight: float = 1.0
    least_noise: float = 0.6
    most_noise: float = 1.4
    dropped_edges: float = 0.0
    precise: float = 0.0
    precise_noise: float = 0.03
    interventions: Literal["hard", "shift"] = "hard"
    shift_share: float = 1.0
    knock_down: float = 0.0
    distance: float = 1.0
    failed: float = 0.0
    off_target: int = 0
    undeclared: float = 0.0
    batch: float = 0.0
    drift: float = 0.0
    degrees_of_freedom: float = math.inf
    skewness: float = 0.0
    outliers: float = 0.0
    outlier_size: float = 6.0
    curvature: float = 0.0
    hidden_causes: int = 0
    hidden_children: int = 4
    hidden_loading: float = 0.8
    missing: float = 0.0

    def __post_init__(self) -> None:
        if self.interventions not in ("hard", "shift"):
            raise InputError(
                f"No intervention is {self.interventions!r}. {suggestion(self.interventions, ['hard', 'shift'])}"
            )
        for name in _SHARES:
            self._require(name, 0 <= getattr(self, name) <= 1, "between 0 and 1")
        for name in _SIZES:
            self._require(name, 0 <= getattr(self, name) < math.inf, "finite and at least 0")
        for name in _POSITIVE:
            self._require(name, 0 < getattr(self, name) < math.inf, "finite and above 0")
        self._require("most_weight", self.least_weight <= self.most_weight < math.inf, "at least `least_weight`")
        self._require("most_noise", self.least_noise <= self.most_noise < math.inf, "at least `least_noise`")
        self._require("knock_down", 0 <= self.knock_down < 1, "at least 0 and below 1")
        self._require("degrees_of_freedom", self.degrees_of_freedom > 2, "above 2, for the noise to have a variance")
        if self.interventions == "hard" and (self.knock_down or self.shift_share < 1):
            raise InputError("`knock_down` and `shift_share` describe shifts. Add `interventions: shift` to the world.")

    def _require(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise InputError(f"A world's `{name}` must be {wanted}, not {getattr(self, name)}.")


WORLDS: dict[str, World] = {
    "ideal": World(),
    "weak": World(least_weight=0.03, most_weight=0.3),
    "strong": World(least_weight=1.5, most_weight=3.0),
    "precise": World(precise=0.5),
    "noise": World(dropped_edges=1.0),
    "far": World(distance=100.0),
    "shift": World(interventions="shift"),
    "knock-down": World(interventions="shift", knock_down=0.5),
    "failed": World(failed=0.6),
    "off-target": World(off_target=2),
    "undeclared": World(undeclared=1.0),
    "batch": World(batch=0.3),
    "large-batch": World(batch=30.0),
    "drift": World(drift=0.15),
    "heavy": World(degrees_of_freedom=3.0),
    "skewed": World(skewness=2.0),
    "outliers": World(outliers=0.005),
    "curved": World(curvature=0.6),
    "hidden": World(hidden_causes=1),
    "mixed": World(
        interventions="shift",
        shift_share=0.5,
        failed=0.2,
        off_target=1,
        batch=0.15,
        drift=0.07,
        degrees_of_freedom=6.0,
        outliers=0.001,
        curvature=0.3,
        hidden_causes=1,
        hidden_loading=0.4,
    ),
}
