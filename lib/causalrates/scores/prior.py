"""The settings of the prior for users' data."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from causalrates.errors import InputError


class Hyperparameters(NamedTuple):
    """A BGe prior as kernels take it."""

    shape: float  # without parents
    ridge: float  # 2β and 1/λ
    mean_strength: float  # infinite when the means are known to be zero


@dataclass(frozen=True)
class Prior:
    """The BGe prior for users' data (Geiger and Heckerman 2002; Kuipers, Moffa and Heckerman 2014).

    Args:
        strength: α_w − d, the weight of the prior on the covariance, in rows.
        mean_strength: α_μ, the same for the means. T = α_μ (α_w − d − 1)/(α_μ + 1) · I;
            the adaptive model has the data's covariance in place of I.
        edge_odds: each edge multiplies a DAG's prior weight by this, so below 1 favours sparse graphs.
            By default min(1, 2.5/(d − 1)) under the adaptive model, and 1 under the textbook model.

    >>> Prior(edge_odds=0.2).strength
    2.0
    """

    strength: float = 2.0
    mean_strength: float = 1.0
    edge_odds: float | None = None

    def __post_init__(self) -> None:
        for name, least in (("strength", 1), ("mean_strength", 0), ("edge_odds", 0)):
            if getattr(self, name) is not None and not least < getattr(self, name) < math.inf:
                raise InputError(f"The prior's {name} must be finite and above {least}, not {getattr(self, name)}.")

    @property
    def hyperparameters(self) -> Hyperparameters:
        ridge = self.mean_strength * (self.strength - 1) / (self.mean_strength + 1)
        return Hyperparameters((self.strength + 1) / 2, ridge, float(self.mean_strength))
