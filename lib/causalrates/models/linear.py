"""Linear Gaussian models, and the law of their rows under hard interventions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs.dags import Dag, require_acyclic
from causalrates.names import locate


@dataclass(frozen=True)
class Intervention:
    """Each target is set to its value, plus independent normal noise if `spread` (a standard deviation) > 0.

    `Intervention()` is plain observation.
    """

    values: Mapping[str, float] = field(default_factory=dict)
    spread: float = 0.0

    @classmethod
    def from_spec(cls, spec: Mapping[str, Any]) -> "Intervention":
        """From the keys `target`, `value` and `spread` of a config. The first two may be lists."""
        target = spec.get("target") or []
        targets = [str(name) for name in (target if isinstance(target, list | tuple) else [target])]
        if not targets and ("value" in spec or "spread" in spec):
            raise InputError("An experiment has a value but no target. Name the target, or drop the value.")
        if targets and "value" not in spec:
            raise InputError(f"The experiment on {'+'.join(targets)} needs the value to which it is set.")
        value = spec.get("value", [])
        values = list(value) if isinstance(value, list | tuple) else [value] * len(targets)
        if len(values) != len(targets) or len(set(targets)) != len(targets):
            raise InputError(f"The experiment on {'+'.join(targets)} needs one value for each distinct target.")
        return cls(dict(zip(targets, map(float, values), strict=True)), float(spec.get("spread", 0.0)))

    @property
    def label(self) -> str:
        return (
            f"do({', '.join(f'{name}={value:g}' for name, value in self.values.items())})" if self.values else "observe"
        )

    def targets(self, names: Sequence[str]) -> list[int]:
        return [locate(name, names, "the experiments") for name in self.values]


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
        return (self.loading[..., :, None, :] * self.loading[..., None, :, :]).sum(-1)


def total_effects(weights: np.ndarray) -> np.ndarray:
    """(I − W)⁻¹ for acyclic weights, as sums over paths: exact zeros, and the same bits on any BLAS."""
    paths = weights.copy()
    for via in range(weights.shape[-1]):
        paths += paths[..., :, via, None] * paths[..., None, via, :]
    return paths + np.eye(weights.shape[-1])


@dataclass(frozen=True)
class LinearModel:
    """X_j = intercept_j + Σ_i weights[i, j] X_i + noise_j. The arrays may hold a stack of models."""

    names: tuple[str, ...]
    weights: np.ndarray
    variances: np.ndarray
    intercepts: np.ndarray | float = 0.0

    @classmethod
    def from_edges(
        cls,
        variables: Sequence[str],
        edges: Iterable[tuple[str, str, float]],
        variances: Mapping[str, float] | None = None,
    ) -> "LinearModel":
        """From (cause, effect, weight) triples. Noise variances are 1 unless given.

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
        return cls(names, weights, noise)

    @classmethod
    def from_spec(cls, spec: Mapping[str, Any]) -> "LinearModel":
        """From the keys `variables`, `edges` and `variances` of a config."""
        edges = [(edge["cause"], edge["effect"], edge["weight"]) for edge in spec.get("edges", [])]
        return cls.from_edges(spec["variables"], edges, spec.get("variances"))

    @classmethod
    def with_signal(cls, dag: Dag, names: Sequence[str], signal: float) -> "LinearModel":
        """Every edge has the same weight, and the noise has unit variance."""
        return cls(tuple(names), dag * signal, np.ones(len(names)))

    @property
    def dag(self) -> Dag:
        return self.weights != 0

    def law(self, intervention: Intervention = OBSERVATION) -> Law:
        targets = intervention.targets(self.names)
        weights, scales = self.weights.copy(), np.sqrt(self.variances)
        shifts = np.zeros_like(scales) + self.intercepts
        weights[..., targets] = 0
        scales[..., targets] = intervention.spread
        shifts[..., targets] = list(intervention.values.values())
        effects = np.swapaxes(total_effects(weights), -1, -2)
        noisy = [node for node in range(len(self.names)) if intervention.spread or node not in targets]
        loading = (effects * scales[..., None, :])[..., noisy]
        return Law((effects * shifts[..., None, :]).sum(-1), np.ascontiguousarray(loading))
