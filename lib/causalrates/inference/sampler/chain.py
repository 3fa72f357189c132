"""One chain: rounds of moves, and the tally of what it visits."""

import math

import numpy as np

from causalrates.graphs.dags import Dag
from causalrates.inference.sampler.slides import slide
from causalrates.inference.sampler.state import (
    LONGEST_SLIDE,
    PARENTS,
    State,
    TargetLaw,
    new_state,
    random_codes,
    score_without,
)
from causalrates.inference.sampler.sweeps import swap, sweep
from causalrates.numerics.jit import kernel
from causalrates.numerics.threads import checkpoint

SWEEPS, SLIDES = 0.3, 2  # in a round, for each variable
LONG_EVERY = 4  # once a chain has settled, one round in this many has long slides, and the rest single reversals
FIRST_ROWS, ANNEALING_STEPS = 20, 12
OPERATIONS_A_CALL = 1e8  # so that Ctrl-C is heard


@kernel
def _run_rounds(
    target: TargetLaw,
    state: State,
    rounds: int,
    long_share: float,
    visits: np.ndarray,
    tally: np.ndarray,
    rng: np.random.Generator,
) -> int:
    """Add the DAG after each round to the tally. Returns how many rounds there was time for.

    Each move picks its node from `visits`.
    """
    variables, limit = len(state.edges), state.operations[0] + OPERATIONS_A_CALL
    for done in range(rounds):
        if state.operations[0] > limit:
            return done
        longest = LONGEST_SLIDE if rng.random() < long_share else 1
        for _ in range(math.ceil(variables * (SWEEPS + SLIDES))):
            node = visits[int(rng.random() * len(visits))]
            if rng.random() * (SWEEPS + SLIDES) >= SWEEPS:
                slide(target, state, node, 1 + int(rng.random() * longest), rng)
                continue
            if rng.random() < 0.5:
                swap(target, state, node, rng)
            sweep(target, state, node, rng)
        for node in range(variables):
            for index in range(state.counts[PARENTS, node]):
                tally[state.links[PARENTS, node, index], node] += 1
        state.operations[0] += 100 * variables
    return rounds


@kernel
def _log_weight(target: TargetLaw, state: State) -> float:
    total = 0.0
    for node in range(len(state.edges)):
        total += score_without(target, state, node, -1)
    return total


class OutOfBudget(Exception):
    """A chain has done all the work that it was allowed."""


class Chain:
    def __init__(self, target: TargetLaw, start: Dag, rng: np.random.Generator, budget: float = math.inf) -> None:
        self.target, self.rng, self.budget, self.state = target, rng, budget, new_state(start, rng)
        self.visits = np.arange(len(start))
        self._unused_tally = np.zeros(start.shape, dtype=np.int32)

    @property
    def dag(self) -> Dag:
        return self.state.edges.copy()

    @property
    def log_weight(self) -> float:
        return float(_log_weight(self.target, self.state))

    @property
    def operations(self) -> float:
        return float(self.state.operations[0])

    def run(self, rounds: int, tally: np.ndarray | None = None, sharpness: float = 1.0) -> None:
        """A chain that tallies has settled, and needs fewer long slides."""
        target, long_share = self.target._replace(sharpness=sharpness), 1.0 if tally is None else 1 / LONG_EVERY
        while rounds:
            checkpoint()
            if self.operations > self.budget:
                raise OutOfBudget
            counted = self._unused_tally if tally is None else tally
            rounds -= _run_rounds(target, self.state, rounds, long_share, self.visits, counted, self.rng)

    def aim_at(self, target: TargetLaw) -> None:
        self.target = target
        self.state.codes[0] = random_codes(len(self.state.edges), self.rng)  # under new keys no old score is found

    def sample(self, rounds: int, tally: np.ndarray | None) -> None:
        """Rounds that belong to the run, as against those that prepare it."""
        self.run(rounds, tally)

    def anneal(self, rounds: int) -> None:
        """Let the rows in by degrees. With all at once, a chain soon covers a wrong order with edges, and stays."""
        final = self.target
        first_share = min(FIRST_ROWS / (2 * final.scores.powers.max() + 1), 1.0)
        for share in np.geomspace(first_share, 1, ANNEALING_STEPS, endpoint=False).tolist():
            self.aim_at(final._replace(scores=final.scores.weakened(share)))
            self.run(rounds // ANNEALING_STEPS)
        self.aim_at(final)

    def climb(self, rounds: int) -> tuple[float, Dag]:
        """The best DAG met, and its log weight, while the posterior is sharpened step by step."""
        best = self.log_weight, self.dag
        for sharpness in np.geomspace(1.5, 50, rounds).tolist():
            self.run(1, sharpness=sharpness)
            if self.log_weight > best[0]:
                best = self.log_weight, self.dag
        return best
