"""The settings of a two-variable study."""

from dataclasses import dataclass, field

from causalrates.bivariate.prior import BivariatePrior
from causalrates.errors import InputError
from causalrates.studies.settings import EVALUATION_ONLY

BGE = BivariatePrior()


@dataclass(frozen=True)
class BivariateSettings:
    truth: str
    sample_sizes: tuple[int, ...]
    w: float = 0.0
    variances: tuple[float, float] = (1.0, 1.0)
    intervention_value: float = 1.5
    eta: tuple[float, ...] = (1.0,)
    prior: BivariatePrior = field(default=BGE, metadata=EVALUATION_ONLY)

    def __post_init__(self) -> None:
        if (self.truth == "S3") != (self.w == 0):
            raise InputError(f"w is {self.w:g} under {self.truth}. It must be 0 under S3, and not 0 under S1 or S2.")
        object.__setattr__(self, "sample_sizes", tuple(sorted(self.sample_sizes)))

    @property
    def parameters(self) -> tuple[str, float, tuple[float, float], float]:
        """The leading arguments of the functions in `bivariate`."""
        return self.truth, self.w, self.variances, self.intervention_value
