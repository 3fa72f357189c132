"""The settings of a mixture study."""

from collections.abc import Mapping
from dataclasses import dataclass

from causalrates.confidence.mixture_limits import LEAST_WEIGHT
from causalrates.defaults import LEVEL
from causalrates.errors import InputError, suggestion
from causalrates.graphs.dags import Dag, parse_dag, variables_in
from causalrates.studies.settings import Spaced

# The outcomes about single DAGs. Each pair has two more, such as "guarded:m1+m2" and "chi2:m1+m2".
SPARSE_BY_COVARIANCE, ANY_SINGLE = "a sparse DAG, by covariance", "any single DAG"


@dataclass(frozen=True)
class MixtureSettings:
    """A pair is written "first+second". `rivals` are the pairs that are tested beside the true one."""

    models: Mapping[str, str]
    truths: tuple[str, ...]
    sample_sizes: tuple[int, ...]
    signal: Spaced = (1.0,)
    weight: Spaced = (0.5,)
    rivals: tuple[str, ...] = ()
    test_pairs: bool = True
    least_weight: float = LEAST_WEIGHT
    level: float = LEVEL

    def __post_init__(self) -> None:
        object.__setattr__(self, "sample_sizes", tuple(sorted(self.sample_sizes)))
        if len(self.variables) != 3:
            raise InputError(f"A mixture study takes three variables, not {len(self.variables)}.")
        if max(self.weight) > 1:
            raise InputError(f"weight is a share of the rows, from 0 to 1, not {max(self.weight):g}.")
        for pair in (*self.truths, *self.rivals):
            self.dags(pair)

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(sorted(variables_in(next(iter(self.models.values())))))

    def dags(self, pair: str) -> tuple[Dag, Dag]:
        names = [name.strip() for name in pair.split("+")]
        if len(names) != 2:
            raise InputError(f"A mixture is two models joined by +, such as 'one+other', not {pair!r}.")
        for name in names:
            if name not in self.models:
                raise InputError(f"There is no model called {name!r}. {suggestion(name, self.models)}")
        return parse_dag(self.models[names[0]], self.variables), parse_dag(self.models[names[1]], self.variables)
