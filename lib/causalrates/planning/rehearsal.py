"""Exact simulation of planned experiments, followed by the analysis that `posterior` runs by default."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causalrates.data.statistics import Conditions, Moments, Statistics
from causalrates.graphs.dags import Edge
from causalrates.models.linear import Intervention, Law, LinearModel, target_matrix
from causalrates.models.sampling import TILE, draw_moments
from causalrates.numerics.jit import in_parallel
from causalrates.numerics.streams import stream
from causalrates.planning.batches import AnalysisSettings

Counts = tuple[int, ...]


@dataclass(frozen=True)
class Question:
    """Which pairs are to be settled, how surely, with which experiments, and with which rows in hand."""

    pairs: Sequence[Edge]
    probability: float
    interventions: Sequence[Intervention]
    pilot: Statistics | None


class Rehearsal:
    """A fixed set of replicates. All counts share its random numbers, so that designs compare closely.

    `truths` is one model, or a stack with one for each replicate.
    """

    def __init__(self, question: Question, truths: LinearModel, replicates: int, seed: int, purpose: str) -> None:
        self.question, self.replicates, self._keys = question, replicates, (seed, purpose)
        self._names, self._laws = truths.names, [truths.law(each) for each in question.interventions]
        self._targets = target_matrix(question.interventions, truths.names).tolist()
        self._causes, self._effects = np.array(question.pairs).T
        present = np.broadcast_to(truths.weights != 0, (replicates, len(truths.names), len(truths.names)))
        self._forward, self._backward = self._both_ways(present)
        self._seen: dict[Counts, np.ndarray] = {}

    def _both_ways(self, matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return matrices[:, self._causes, self._effects], matrices[:, self._effects, self._causes]

    def _edges(self, counts: Counts, start: int) -> np.ndarray:
        size, variables, pilot = min(TILE, self.replicates - start), len(self._names), self.question.pilot
        targets, groups = (pilot.targets.tolist(), list(pilot.moments)) if pilot else ([], [])
        for index in np.flatnonzero(counts).tolist():
            law, own = self._laws[index], self._targets[index]
            law = Law(*(part[start : start + size] for part in law)) if law.mean.ndim > 1 else law
            drawn = Moments(counts[index], *draw_moments(stream(*self._keys, index, start), law, counts[index], size))
            # As in a table with a target column, rows with the same targets form one condition.
            if own in targets:
                groups[targets.index(own)] = groups[targets.index(own)].joined(drawn)
            else:
                targets.append(own)
                groups.append(drawn)
        if not groups:
            return np.full((size, variables, variables), np.nan)
        means, scatters = (
            np.empty((size, len(groups), variables)),
            np.empty((size, len(groups), variables, variables)),
        )
        for index, group in enumerate(groups):
            means[:, index], scatters[:, index] = group.mean, group.scatter
        rows = np.array([group.rows for group in groups], dtype=float)
        return AnalysisSettings.default("adaptive", self._names).edges(
            Conditions(rows, np.array(targets), means, scatters)
        )

    def beliefs(self, counts: Counts) -> np.ndarray:
        """The posterior of what is true of each pair (column) in each replicate. NaN if the analysis would stop."""
        tiles = in_parallel(lambda start: self._edges(counts, start), range(0, self.replicates, TILE))
        forward, backward = self._both_ways(np.concatenate(tiles))
        return np.where(self._forward, forward, np.where(self._backward, backward, 1 - forward - backward))

    def _weakest(self, counts: Counts) -> np.ndarray:
        if counts not in self._seen:
            self._seen[counts] = np.nan_to_num(self.beliefs(counts).min(axis=1))
        return self._seen[counts]

    def power(self, counts: Counts) -> float:
        return float((self._weakest(counts) >= self.question.probability).mean())

    def merit(self, counts: Counts) -> float:
        """Power with its step smoothed, which is less noisy and never flat."""
        weakest, goal = np.clip(self._weakest(counts), 1e-12, 1 - 1e-12), self.question.probability
        return float(np.mean(1 / (1 + (goal * (1 - weakest) / (weakest * (1 - goal))) ** 3)))
