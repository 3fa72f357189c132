"""Simulates the planned experiments from their exact sampling law, and analyses each replicate."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from causalrates.data.statistics import Conditions, Moments
from causalrates.graphs.dags import Edge
from causalrates.models.linear import Intervention, Law, LinearModel, target_matrix
from causalrates.models.sampling import draw_moments
from causalrates.names import locate
from causalrates.numerics.streams import stream
from causalrates.numerics.threads import in_parallel
from causalrates.planning.batches import AnalysisSettings
from causalrates.planning.pilot import Pilot

Counts = tuple[int, ...]  # the samples of each experiment

# Replicates are drawn in blocks, each from a stream of its own. Most comparisons end after the first, small ones.
FIRST_BLOCKS, BLOCK = (0, 32, 64, 112, 160, 280, 400), 250
FIRST_LOOKS = (64, 160, 400, 900)  # the replicates after which a comparison may end; from there on they double
LEAST_GAIN = 0.002  # of power, that is worth more replicates to confirm


@dataclass(frozen=True)
class Problem:
    """Which pairs are to be settled, how surely, with which experiments and analysis, and with which rows in hand."""

    names: tuple[str, ...]
    pairs: Sequence[Edge]
    probability: float
    interventions: Sequence[Intervention]
    analysis: AnalysisSettings
    pilot: Pilot | None = None

    @property
    def labels(self) -> list[str]:
        """Of the pairs. A pilot leaves their directions open."""
        link = "--" if self.pilot else "->"
        return [f"{self.names[first]} {link} {self.names[second]}" for first, second in self.pairs]

    @cached_property
    def _targets(self) -> list[list[bool]]:
        return list(target_matrix(self.interventions, self.names).tolist())

    def law(self, truths: LinearModel, experiment: int) -> Law:
        """Of the variables, and then of the pilot's covariates."""
        return (self.pilot.with_covariates(truths) if self.pilot else truths).law(self.interventions[experiment])

    def batch(self, new: Mapping[int, Moments], size: int) -> Conditions:
        """The pilot's rows together with the new moments of each experiment, for `size` data sets."""
        statistics = self.pilot.statistics if self.pilot else None
        targets, groups = (statistics.targets.tolist(), list(statistics.moments)) if statistics else ([], [])
        # As in a table with a target column, rows with the same targets form one condition.
        first_open = len(groups) if self.pilot and self.pilot.has_batches else 0
        for experiment, moments in new.items():
            if self._targets[experiment] in targets[first_open:]:
                same = targets.index(self._targets[experiment], first_open)
                groups[same] = groups[same].joined(moments)
            else:
                targets.append(self._targets[experiment])
                groups.append(moments)
        columns = groups[0].mean.shape[-1]
        means, scatters = np.empty((size, len(groups), columns)), np.empty((size, len(groups), columns, columns))
        for index, group in enumerate(groups):
            means[:, index], scatters[:, index] = group.mean, group.scatter
        return Conditions(np.array([group.rows for group in groups], dtype=float), np.array(targets), means, scatters)

    def probabilities(self, new: Mapping[int, Moments], truths: LinearModel, size: int, temper: bool) -> np.ndarray:
        """For each data set (row) and pair, the posterior of its true state: either direction, or no edge.

        NaN if the analysis would stop, or would take a shift for a hard intervention, as it does if the variable is
        a target in every row. That would direct all its edges outwards, whatever the truth.
        """
        nothing = np.full((size, len(self.pairs)), np.nan)
        if not new and self.pilot is None:
            return nothing
        batch = self.batch(new, size if new else 1)
        soft = [
            locate(name, self.names, "the experiments") for at in new for name in self.interventions[at].soft_targets
        ]
        if batch.targeted[:, soft].all(axis=0).any():
            return nothing
        edges = self.analysis.edges(batch, self.pilot.share_at(batch.rows.sum()) if self.pilot and temper else 1.0)
        firsts, seconds = np.array(self.pairs).T
        forward, backward, dag = edges[:, firsts, seconds], edges[:, seconds, firsts], truths.dag
        otherwise = np.where(dag[..., seconds, firsts], backward, 1 - forward - backward)
        return np.where(dag[..., firsts, seconds], forward, otherwise)


class Simulation:
    """A fixed set of replicates. All counts share its random numbers, so that designs compare closely.

    `truths` is one model, or a stack with one for each replicate. Replicates are simulated only when they are needed.
    """

    def __init__(self, problem: Problem, truths: LinearModel, replicates: int, seed: int, purpose: str) -> None:
        self.problem, self.truths, self.replicates, self._keys = problem, truths, replicates, (seed, purpose)
        starts = [*FIRST_BLOCKS, *range(FIRST_BLOCKS[-1] + BLOCK, replicates, BLOCK)]
        self._blocks = list(pairwise([*(start for start in starts if start < replicates), replicates]))
        self._fixed_laws: dict[int, Law] = {}
        self._weakest_found: dict[Counts, np.ndarray] = {}

    def _law(self, truths: LinearModel, experiment: int) -> Law:
        if truths is not self.truths:
            return self.problem.law(truths, experiment)
        if experiment not in self._fixed_laws:
            self._fixed_laws[experiment] = self.problem.law(truths, experiment)
        return self._fixed_laws[experiment]

    def _simulate(self, counts: Counts, start: int, stop: int) -> np.ndarray:
        truths, size = self.truths.take(slice(start, stop)), stop - start
        new = {}
        for experiment, rows in enumerate(counts):
            if rows:
                rng = stream(*self._keys, experiment, start)
                new[experiment] = Moments(rows, *draw_moments(rng, self._law(truths, experiment), rows, size))
        return self.problem.probabilities(new, truths, size, temper=True)

    def probabilities(self, counts: Counts, start: int = 0, stop: float = math.inf) -> np.ndarray:
        """`Problem.probabilities` for the blocks of replicates that start in this range."""
        blocks = [block for block in self._blocks if start <= block[0] < stop]
        return np.concatenate(in_parallel(lambda block: self._simulate(counts, *block), blocks))

    def _weakest(self, counts: Counts, replicates: int) -> np.ndarray:
        found = self._weakest_found.get(counts, np.empty(0))
        if len(found) < replicates:
            more = np.nan_to_num(self.probabilities(counts, len(found), replicates).min(axis=1))
            found = self._weakest_found[counts] = np.concatenate([found, more])
        return found[:replicates]

    def _looks(self) -> Iterator[int]:
        looks = [*FIRST_LOOKS, *(FIRST_LOOKS[-1] << doublings for doublings in range(1, 8))]
        yield from (look for look in looks if 1.2 * look < self.replicates)
        yield self.replicates

    def power(self, counts: Counts) -> float:
        """The share of replicates in which every pair reaches the probability."""
        return float((self._weakest(counts, self.replicates) >= self.problem.probability).mean())

    def surplus(self, counts: Counts, power: float) -> float:
        """By how many standard errors the power is above this one. Stops once more replicates would hardly matter.

        A pilot can be sure and wrong before any row is bought, and at most half of the failures may be of that kind.
        """
        for look in self._looks():
            weakest = self._weakest(counts, look)
            found = float((weakest >= self.problem.probability).mean())
            if self.problem.pilot:
                found = min(found, 1 - 2 * float((weakest <= 1 - self.problem.probability).mean()))
            surplus = (found - power) / math.sqrt(max(power * (1 - power), 1 / look) / look)
            if abs(surplus) > 3 * math.sqrt(1 - look / self.replicates):
                break
        return surplus

    def smoothed_successes(self, counts: Counts, replicates: int) -> np.ndarray:
        """Each replicate's success with its step smoothed, which is less noisy and never flat."""
        weakest, goal = np.clip(self._weakest(counts, replicates), 1e-12, 1 - 1e-12), self.problem.probability
        return np.asarray(1 / (1 + (goal * (1 - weakest) / (weakest * (1 - goal))) ** 3))

    def is_better(self, challenger: Counts, holder: Counts) -> bool:
        """A race on paired replicates (Maron and Moore 1994), which the challenger leaves once it falls behind."""
        for look in self._looks():
            held = self.smoothed_successes(holder, look)
            gains = self.smoothed_successes(challenger, look) - held
            gain, error = gains.mean(), gains.std() / math.sqrt(look)
            # Near a power of 0 or 1 all gains are small.
            if gain + error <= LEAST_GAIN * min(1.0, 10 * held.mean() * (1 - held.mean())):
                return False
            if gain > 3 * error:
                break
        return bool(gain > 0)
