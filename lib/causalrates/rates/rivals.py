"""`concentration`: whether and how fast the posterior settles on the truth and on each of its edges."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from causalrates.graphs.dags import Dag, ancestry, as_dag, edges_of, from_edges, model_string
from causalrates.models.linear import OBSERVATION, Intervention, LinearModel
from causalrates.rates.divergence import Design
from causalrates.rates.search import NEGLIGIBLE, Rivals


def _regime(power: float) -> str:
    return "exponential" if power == math.inf else "polynomial" if power else "none"


def exchange_rates(values: np.ndarray, interventions: Sequence[Intervention]) -> np.ndarray:
    """How many observational samples do the work of one more sample of each condition."""
    observed = [value for value, each in zip(values, interventions, strict=True) if not each.target_names]
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(values > NEGLIGIBLE, values, 0.0) / (
            observed[0] * (observed[0] > NEGLIGIBLE) if observed else np.nan
        )


class Concentration:
    """The result of `concentration`. With N rows, doubt falls as exp(−N·exponent), as N^(−power), or not at all."""

    def __init__(self, design: Design, shares: np.ndarray) -> None:
        self.design, self.shares = design, shares
        self._rivals, self._truth, self._names = Rivals(design, shares), design.model.dag, design.model.names

    def rival_exponent(self, rival: str | Dag) -> float:
        """The rate per row at which one DAG's odds against the truth fall.

        Args:
            rival: a model string or a boolean matrix.

        Returns:
            The exponent; 0 if the rival can fit the truth.

        >>> model = LinearModel.from_edges(["a", "b"], [("a", "b", 1.0)])
        >>> round(concentration(model).rival_exponent("[a][b]"), 4)  # ½ log 2
        0.3466
        """
        value = self.design.exponent(as_dag(rival, self._names), self.shares)
        return value if value > NEGLIGIBLE else 0.0

    @cached_property
    def closest_graph(self) -> Dag | None:
        """`closest_rival` as a boolean matrix."""
        return self._rivals.nearest_wrong(self._truth)

    @property
    def closest_rival(self) -> str | None:
        """The DAG with the smallest positive exponent, or None if every DAG can fit the truth."""
        return None if self.closest_graph is None else model_string(self.closest_graph, self._names)

    @property
    def closest_exponent(self) -> float:
        """That of `closest_rival`; infinite if there is none."""
        return math.inf if self.closest_graph is None else self.rival_exponent(self.closest_graph)

    @cached_property
    def edges(self) -> pd.DataFrame:
        """A row per true edge, on the doubt about it, and the `rival` that dominates that doubt.

        `direction_exponent` counts only the DAGs in which the effect may come first.
        """
        records = []
        for cause, effect in edges_of(self._truth):
            wanted = from_edges([(cause, effect)], len(self._names))
            extra, rival = self._rivals.fewest_extra_edges(wanted)
            rival = self._rivals.nearest_wrong(wanted) if rival is None else rival
            assert rival is not None
            rates = (self.rival_exponent(rival), self.rival_exponent(self._rivals.nearest_reversal(cause, effect)))
            names = self._names[cause], self._names[effect]
            records.append((*names, _regime(extra), *rates, extra / 2, model_string(rival, self._names)))
        columns = ["cause", "effect", "regime", "exponent", "direction_exponent", "power", "rival"]
        return pd.DataFrame(records, columns=columns)

    @cached_property
    def power(self) -> float:
        """Of the doubt about the whole DAG: infinite if it falls exponentially, 0 if it stays."""
        powers = [self._rivals.fewest_extra_edges(self._truth)[0] / 2]
        graph = self._truth
        for cause, effect in np.argwhere(~(graph | ancestry(graph).T | np.eye(len(graph), dtype=bool))):
            # A spare edge costs √N, unless no row can speak of it.
            powers.append(0.5 if self.design.pooled(effect, self.shares)[0][cause, cause] > 0 else 0.0)
        return min(powers)

    @property
    def regime(self) -> str:
        """For the whole DAG: "exponential", "polynomial" or "none"."""
        return _regime(self.power)

    @property
    def exponent(self) -> float:
        """For the whole DAG. Only a complete DAG, which no rival contains, has a positive one."""
        return self.closest_exponent if self.power == math.inf else 0.0

    @property
    def exchange_rates(self) -> pd.Series:
        """Against the closest rival, the worth of one more sample of each condition in observational samples."""
        rival = self._truth if self.closest_graph is None else self.closest_graph
        values = self.design.log_ratio_moments(rival, self.shares)[0]
        conditions = self.design.interventions
        return pd.Series(exchange_rates(values, conditions), [each.label for each in conditions])


def concentration(
    model: LinearModel,
    interventions: Sequence[Intervention] = (OBSERVATION,),
    shares: Sequence[float] | np.ndarray | None = None,
    means: str = "shared",
) -> Concentration:
    """The asymptotic behaviour of the posterior under the textbook model.

    The adaptive model also lets intercepts move between conditions, and settles more slowly. `plan` gives its rates.

    Args:
        model: the truth, with up to 16 variables.
        interventions: the conditions: hard interventions, and `Intervention()` for observation.
        shares: of the rows under each; equal by default.
        means: "zero" is paper A's setting. "shared" estimates an intercept per variable, as
            `posterior(model="textbook")` does.

    Returns:
        A `Concentration`. Its exponents are paper A's for two variables; docs/methods.md has them for any DAG.

    >>> model = LinearModel.from_edges(["a", "b"], [("a", "b", 1.0)])
    >>> concentration(model).regime
    'none'
    >>> round(concentration(model, [Intervention(), Intervention({"a": 1.5})], means="zero").exponent, 3)
    0.309
    """
    design = Design(model, interventions, means)
    return Concentration(design, design.checked(shares))
