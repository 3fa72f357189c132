"""A chain that draws the missing cells afresh between its moves, so that their uncertainty reaches every edge."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from causalrates.data.dataset import Dataset
from causalrates.data.statistics import Conditions
from causalrates.inference.missing.mechanisms import Mechanisms, redraw_cells
from causalrates.inference.missing.table import blocks_of, holes_of
from causalrates.inference.protocol import GraphPrior
from causalrates.inference.sampler.chain import Chain
from causalrates.inference.sampler.engine import BLOCKS, KEPT_DAGS, target_of
from causalrates.inference.units import Standardised
from causalrates.scores.adaptive.score import AdaptiveScore

KEPT_SCORES, APART = 10, 50  # of each chain for drawing parameters, and the rounds between them
SETTLING_ROUNDS = 2  # after an imputation; they cost little beside it, and let the DAG catch up
FIRST_ROUNDS = BLOCKS * KEPT_DAGS


class Completion:
    """The table in the score's order and units, with its missing cells as they were last drawn."""

    def __init__(self, dataset: Dataset, data: Standardised, with_squares: bool) -> None:
        blocks, self.with_squares = blocks_of(dataset), with_squares
        self._columns = dataset.statistics.columns_with(data.order)
        self._centres, self._scales = data.centres[: len(self._columns)], data.scales[: len(self._columns)]
        self._given = np.vstack([block.values for block in blocks])
        self.table = np.ascontiguousarray((self._given[:, self._columns] - self._centres) / self._scales)
        self._rows, self._targeted = data.conditions.rows, data.conditions.targeted
        rows, nodes = np.nonzero(np.vstack([holes_of(block) for block in blocks])[:, self._columns])
        self._holes = np.column_stack([rows, nodes, np.searchsorted(self._rows.cumsum(), rows, side="right")])
        variables = len(data.order)
        places = np.where(
            self._targeted, variables - 1 + self._targeted.cumsum().reshape(-1, variables), np.arange(variables)
        )
        count = variables + int(self._targeted.sum())
        self._drawn = Mechanisms(places, np.zeros((count, len(self._columns))), np.zeros(count), np.zeros(places.shape))
        self.conditions = self._moments()

    def _moments(self) -> Conditions:
        table = self.table
        if self.with_squares:
            table = np.hstack([table, table[:, : self._targeted.shape[1]] ** 2])
        parts = np.split(table, self._rows.cumsum().astype(int)[:-1])
        means = np.array([part.mean(axis=0) for part in parts])
        scatters = np.array([(centred := part - mean).T @ centred for part, mean in zip(parts, means, strict=True)])
        return Conditions(self._rows, self._targeted, means, scatters)

    def redraw(self, dag: np.ndarray, spreads: np.ndarray, rng: np.random.Generator) -> None:
        redraw_cells(self.table, self._holes, self.conditions, dag, spreads, self._drawn, rng)
        self.conditions = self._moments()

    def operations(self, regressions: int) -> float:
        """Of one imputation and its score, in the chain's units."""
        rows, size = self.table.shape
        pooling = regressions * len(self._rows) * size**2
        return 2e5 + 1e4 * size + 150 * len(self._holes) + rows * size * (2 + size / 20) + pooling

    def in_users_units(self) -> np.ndarray:
        values, (rows, nodes, _) = self._given.copy(), self._holes.T
        values[rows, np.take(self._columns, nodes)] = (
            self._centres[nodes] + self._scales[nodes] * self.table[rows, nodes]
        )
        return values


class ImputingChain(Chain):
    def __init__(
        self,
        completion: Completion,
        rescore: Callable[[Conditions], AdaptiveScore],
        prior: GraphPrior,
        rng: np.random.Generator,
        budget: float = math.inf,
    ) -> None:
        self.completion, self._rescore, self._prior = completion, rescore, prior
        self.score, self._rounds, self._period = rescore(completion.conditions), 0, 0
        self.scores: deque[AdaptiveScore] = deque(maxlen=KEPT_SCORES)
        super().__init__(target_of(self.score, prior), prior.knowledge.required, rng, budget)
        self._cost = completion.operations(len(self.target.scores.matrices))

    def impute(self) -> None:
        dag = self.dag
        chosen = [
            self.score.draw_readings(node, parents[None], self.rng)[0] for node, parents in enumerate(dag.T.copy())
        ]
        spreads = np.array([own.spreads[reading] for own, reading in zip(self.score.readings, chosen, strict=True)])
        self.completion.redraw(dag, spreads, self.rng)
        self.score = self._rescore(self.completion.conditions)
        self.aim_at(target_of(self.score, self._prior))
        self.state.operations[0] += self._cost

    def sample(self, rounds: int, tally: np.ndarray | None) -> None:
        """Impute before each round or, on a large table, as often as a third of the budget allows in a first run."""
        self._period = self._period or max(1, math.ceil(3 * FIRST_ROUNDS * self._cost / self.budget))
        for _ in range(rounds):
            if self._rounds % self._period == 0:
                self.impute()
                self.run(SETTLING_ROUNDS)
            self.run(1, tally)
            self._rounds += 1
            if self._rounds % APART == 0:
                self.scores.append(self.score)
