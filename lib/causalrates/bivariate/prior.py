"""The prior over the parameters of the three structures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from causalrates.bivariate.structures import Theta, position
from causalrates.errors import InputError


@dataclass(frozen=True)
class BivariatePrior:
    """Inverse-gamma priors on the variances, and a normal one on the weight. The default is BGe.

    Args:
        alpha: The shapes of (τ1², τ2²) under S1, then S2, then S3.
        beta: Their common scale.
        lam: The weight's prior variance, over the noise variance of the effect.

    Example:
        >>> from causalrates import bivariate
        >>> bivariate.Prior(beta=2).alpha
        (3.0, 2.5, 2.5, 3.0, 2.5, 2.5)

    Source:
        Paper A, equation (11).
    """

    alpha: Sequence[float] = (3.0, 2.5, 2.5, 3.0, 2.5, 2.5)
    beta: float = 0.5
    lam: float = field(default=1.0, metadata={"key": "lambda"})

    def __post_init__(self) -> None:
        if len(self.alpha) != 6 or not all(0 < value < math.inf for value in (*self.alpha, self.beta, self.lam)):
            raise InputError("A prior needs six shapes, a β and a λ, all positive and finite.")
        object.__setattr__(self, "alpha", tuple(map(float, self.alpha)))

    def log_density(self, structure: str, theta: Theta) -> float:
        """Of θ = (w, τ1², τ2²) under a structure."""
        index, (w, *variances) = position(structure), theta
        density = sum(
            shape * math.log(self.beta) - math.lgamma(shape) - (shape + 1) * math.log(value) - self.beta / value
            for shape, value in zip(self.alpha[2 * index : 2 * index + 2], variances, strict=True)
        )
        if structure == "S3":
            return density
        spread = self.lam * variances[index]
        return density - (math.log(2 * math.pi * spread) + w * w / spread) / 2


Prior = BivariatePrior  # users write `bivariate.Prior`, where it cannot be taken for the prior of `posterior`
