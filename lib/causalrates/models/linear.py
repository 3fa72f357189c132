"""Linear Gaussian models, and the law of their rows under interventions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs.dags import Dag, as_dag, require_acyclic
from causalrates.names import locate


@dataclass(frozen=True)
class Intervention:
    """An experimental condition. `Intervention()` is plain observation.

    A hard intervention cuts its target from its parents (Pearl's do). A soft one leaves it its parents: the target
    becomes scale · (what it would have been) + shift.

    Args:
        values: for each target of a hard intervention, the value to which it is set.
        spread: the standard deviation of independent normal noise on those values.
        shifts: for each shifted target, what is added to it.
        scales: for each target that is partly knocked down, the share of its level that is left, between 0 and 1.

    >>> Intervention({"a": 2}).label, Intervention(shifts={"a": -1}, scales={"a": 0.5}).label
    ('do(a=2)', 'scale(a×0.5), shift(a-1)')
    """

    values: Mapping[str, float] = field(default_factory=dict)
    spread: float = 0.0
    shifts: Mapping[str, float] = field(default_factory=dict)
    scales: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, [*self.values.values(), *self.shifts.values(), self.spread])) or self.spread < 0:
            raise InputError(f"The experiment {self.label} needs finite numbers, and a spread that is not negative.")
        for name, scale in self.scales.items():
            if not 0 < scale < 1:
                raise InputError(
                    f"The scale of {name} is the share that a knock-down leaves, between 0 and 1, not {scale:g}. "
                    "For a knock-out, set its value."
                )
        for name in self.soft_targets:
            if name in self.values:
                raise InputError(f"An experiment sets {name} to a value, so it cannot shift or scale it too.")
        if self.spread and self.soft_targets and not self.values:
            raise InputError(f"The experiment {self.label} has a spread, which only a value that is set can have.")

    @classmethod
    def from_spec(cls, spec: Mapping[str, Any]) -> "Intervention":
        """From an experiment of a config.

        Args:
            spec: `target`, with `value` and perhaps `spread`, or with `shift`, `scale` or both. For a list of
                targets, each of `value`, `shift` and `scale` is one number or a list.

        >>> Intervention.from_spec({"target": ["a", "b"], "shift": 1}).shifts
        {'a': 1.0, 'b': 1.0}
        """
        target = spec.get("target") or []
        targets = [str(name) for name in (target if isinstance(target, list | tuple) else [target])]
        given = [key for key in ("value", "spread", "shift", "scale") if key in spec]
        if given and not targets:
            raise InputError(f"An experiment has a {given[0]} but no target. Name the target, or drop the {given[0]}.")
        if targets and given in ([], ["spread"]):
            raise InputError(
                f"The experiment on {'+'.join(targets)} needs the value to which it is set, or a shift or a scale."
            )

        def by_target(key: str) -> dict[str, float]:
            if key not in spec:
                return {}
            numbers = list(spec[key]) if isinstance(spec[key], list | tuple) else [spec[key]] * len(targets)
            if len(numbers) != len(targets) or len(set(targets)) != len(targets):
                raise InputError(f"The experiment on {'+'.join(targets)} needs one {key} for each distinct target.")
            return dict(zip(targets, map(float, numbers), strict=True))

        return cls(by_target("value"), float(spec.get("spread", 0.0)), by_target("shift"), by_target("scale"))

    @property
    def soft_targets(self) -> list[str]:
        """The targets that keep their parents."""
        return list({**self.scales, **self.shifts})

    @property
    def target_names(self) -> list[str]:
        """All targets, hard and soft."""
        return [*self.values, *self.soft_targets]

    @property
    def label(self) -> str:
        """A short name for tables and messages."""
        spread = f"±{self.spread:g}" if self.spread else ""
        parts = {
            "do": [f"{name}={value:g}{spread}" for name, value in self.values.items()],
            "scale": [f"{name}×{scale:g}" for name, scale in self.scales.items()],
            "shift": [f"{name}{shift:+g}" for name, shift in self.shifts.items()],
        }
        return ", ".join(f"{verb}({', '.join(terms)})" for verb, terms in parts.items() if terms) or "observe"

    def targets(self, names: Sequence[str]) -> list[int]:
        """The position of each of `target_names` among these names."""
        return [locate(name, names, "the experiments") for name in self.target_names]


OBSERVATION = Intervention()


def target_matrix(interventions: Iterable[Intervention], names: Sequence[str]) -> np.ndarray:
    """A boolean row of targets for each intervention."""
    return np.array([np.isin(np.arange(len(names)), each.targets(names)) for each in interventions])


class Law(NamedTuple):
    """Rows are mean + loading @ z, for standard normal z."""

    mean: np.ndarray
    loading: np.ndarray

    @property
    def covariance(self) -> np.ndarray:
        """Of the rows."""
        return (self.loading[..., :, None, :] * self.loading[..., None, :, :]).sum(-1)


def total_effects(weights: np.ndarray) -> np.ndarray:
    """(I − W)⁻¹ for acyclic weights, as sums over paths: exact zeros, and the same bits on any BLAS."""
    paths = weights.copy()
    for via in range(weights.shape[-1]):
        paths += paths[..., :, via, None] * paths[..., None, via, :]
    return paths + np.eye(weights.shape[-1])


@dataclass(frozen=True)
class LinearModel:
    """The linear Gaussian model X_j = intercept_j + Σ_i weights[i, j] X_i + noise_j, as in paper A.

    The arrays may hold a stack of models, on a first axis.

    Args:
        names: of the variables.
        weights: a square matrix whose row is the cause. Its entries other than 0 must form a DAG.
        variances: of each variable's noise.
        intercepts: one for each variable. A plain 0 leaves the means unstated.
        unstated_means: the variables whose mean of 0 is only a default, if the intercepts are given.

    >>> LinearModel(("a", "b"), np.array([[0, 0.5], [0, 0]]), np.ones(2), np.array([2, 0])).law().mean.tolist()
    [2.0, 1.0]
    """

    names: tuple[str, ...]
    weights: np.ndarray
    variances: np.ndarray
    intercepts: np.ndarray | float = 0.0
    unstated_means: tuple[str, ...] = ()

    @classmethod
    def from_edges(
        cls,
        variables: Sequence[str],
        edges: Iterable[tuple[str, str, float]],
        variances: Mapping[str, float] | None = None,
        means: Mapping[str, float] | None = None,
    ) -> "LinearModel":
        """A model from its edges.

        Args:
            variables: the names.
            edges: (cause, effect, weight) triples.
            variances: of the noise, by name; 1 unless given.
            means: of the variables under plain observation, by name; 0 unless given.

        >>> LinearModel.from_edges(["a", "b"], [("a", "b", 2.0)]).law().covariance.tolist()
        [[1.0, 2.0], [2.0, 5.0]]
        """
        names = tuple(str(name).strip() for name in variables)
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"The variable {twice[0]} is listed twice.")
        weights, noise = np.zeros((len(names), len(names))), np.ones(len(names))
        for cause, effect, weight in edges:
            edge = locate(cause, names, "the edges"), locate(effect, names, "the edges")
            if weights[edge]:
                raise InputError(f"The edge {cause} -> {effect} is listed twice.")
            if not (math.isfinite(weight) and weight):
                raise InputError(f"The edge {cause} -> {effect} needs a finite weight other than 0.")
            weights[edge] = weight
        for name, variance in (variances or {}).items():
            if not 0 < variance < math.inf:
                raise InputError(f"The variance of {name} must be positive and finite, not {variance}.")
            noise[locate(name, names, "the variances")] = variance
        require_acyclic(weights != 0, names, "the edges")
        if not means:
            return cls(names, weights, noise)
        centres, stated = np.zeros(len(names)), [locate(name, names, "the means") for name in means]
        centres[stated] = list(means.values())
        for node in np.flatnonzero(~np.isfinite(centres)):
            raise InputError(f"The mean of {names[node]} must be finite, not {centres[node]}.")
        unstated = tuple(name for node, name in enumerate(names) if node not in stated)
        return cls(names, weights, noise, centres - centres @ weights, unstated)

    @classmethod
    def from_spec(cls, spec: Mapping[str, Any]) -> "LinearModel":
        """From the keys `variables`, `edges`, `variances` and `means` of a config."""
        edges = [(edge["cause"], edge["effect"], edge["weight"]) for edge in spec.get("edges", [])]
        return cls.from_edges(spec["variables"], edges, spec.get("variances"), spec.get("means"))

    @classmethod
    def with_signal(cls, dag: Any, names: Sequence[str], signal: float) -> "LinearModel":
        """From a DAG in any notation. Every edge has the weight `signal`, and the noise has unit variance."""
        return cls(tuple(names), as_dag(dag, names) * signal, np.ones(len(names)))

    @property
    def dag(self) -> Dag:
        """The edges, as a boolean matrix."""
        return self.weights != 0

    def states_mean(self, node: int) -> bool:
        """Whether the variable's mean was given, and is not just 0 by default."""
        has_intercepts = np.ndim(self.intercepts) > 0 or self.intercepts != 0
        return bool(has_intercepts) and self.names[node] not in self.unstated_means

    def take(self, index: int | slice) -> "LinearModel":
        """Some models of a stack. A single model stands for any number of itself."""
        if self.weights.ndim == 2:
            return self
        return LinearModel(self.names, self.weights[index], self.variances[index], np.asarray(self.intercepts)[index])

    def law(self, intervention: Intervention = OBSERVATION) -> Law:
        """The normal law of a row.

        Args:
            intervention: under which the row is taken.

        Returns:
            A `Law`, with its `mean` and `covariance`.

        >>> model = LinearModel.from_edges(["a", "b"], [("a", "b", 2.0)], means={"a": 10, "b": 5})
        >>> model.law(Intervention(scales={"a": 0.5})).mean.tolist()
        [5.0, -5.0]
        """
        position = dict(zip(intervention.target_names, intervention.targets(self.names), strict=True))
        weights, deviations = self.weights.astype(float), np.sqrt(self.variances)
        intercepts = np.zeros_like(deviations) + self.intercepts
        for name, scale in intervention.scales.items():
            for part in (weights, deviations, intercepts):
                part[..., position[name]] *= scale
        for name, shift in intervention.shifts.items():
            intercepts[..., position[name]] += shift
        cut = [position[name] for name in intervention.values]
        weights[..., cut] = 0
        deviations[..., cut] = intervention.spread
        intercepts[..., cut] = list(intervention.values.values())
        effects = np.swapaxes(total_effects(weights), -1, -2)
        noisy = [node for node in range(len(self.names)) if intervention.spread or node not in cut]
        loading = (effects * deviations[..., None, :])[..., noisy]
        return Law((effects * intercepts[..., None, :]).sum(-1), np.ascontiguousarray(loading))
