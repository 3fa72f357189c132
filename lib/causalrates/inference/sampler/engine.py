"""The sampler as an engine: four chains from the empty graph, run until they agree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs.dags import Dag
from causalrates.graphs.packing import packed, parents_in
from causalrates.graphs.paths import SortedEdges
from causalrates.inference.protocol import GraphPosterior, GraphPrior
from causalrates.inference.sampler.chain import Chain, OutOfBudget
from causalrates.inference.sampler.state import TargetLaw
from causalrates.numerics.streams import stream
from causalrates.numerics.threads import in_parallel
from causalrates.progress import Progress, silent
from causalrates.scores.regressions import RegressionScore

CHAINS = 4
LARGEST_ERROR = 0.015  # the standard error of any edge's probability at which the check passes
FORESHADOWED, CLEAR = 1.5, 0.5  # multiples of it
BLOCKS, BURN_IN = 8, 2  # a run is cut into blocks, of which the first are dropped
KEPT_DAGS = 84  # from each block
FOCUS = 0.75  # the share of the moves that goes where the errors are
ANNEALING_ROUNDS, CLIMB_ROUNDS = 120, 30


def operations_allowed(variables: int, effort: float) -> float:
    """For each chain. It is counted work and not time, so that a seed fixes the result."""
    return effort * max(5e9, 4e8 * variables)


def target_of(score: RegressionScore, prior: GraphPrior) -> TargetLaw:
    scores, known = score.regressions(), prior.knowledge
    weighed = scores._replace(terms=scores.terms + np.arange(score.variables) * np.log(prior.edge_odds))
    return TargetLaw(weighed, ~known.forbidden & ~np.eye(score.variables, dtype=bool), known.required.copy(), 1.0)


def too_dense(chain: Chain) -> InputError:
    return InputError(
        f"The sampler's budget ran out before its chains had started to sample: the graph has about "
        f"{chain.dag.sum():,} edges, and up to {chain.dag.sum(axis=0).max()} into one variable. Adjust for what moves "
        "many variables at once, such as batch or depth, with --adjust (adjust=); choose fewer columns; or allow "
        "more time with --effort 10 (effort=10)."
    )


def search(score: RegressionScore, prior: GraphPrior, seed: int, effort: float = 1.0) -> Dag:
    """A good DAG from one short chain, to serve as a pilot."""
    budget = operations_allowed(score.variables, effort)
    chain = Chain(target_of(score, prior), prior.knowledge.required, stream(seed, "pilot"), budget)
    try:
        chain.anneal(ANNEALING_ROUNDS)
        chain.run(CLIMB_ROUNDS)
        return chain.climb(CLIMB_ROUNDS)[1]
    except OutOfBudget:
        raise too_dense(chain) from None


@dataclass
class _Run:
    """A chain and its record. Each extension doubles its length, and merges the earlier blocks in pairs."""

    chain: Chain
    stride: int = 1  # rounds between kept DAGs
    tallies: list[np.ndarray] = field(default_factory=list)
    dags: list[np.ndarray] = field(default_factory=list)

    def extend(self, tick: Callable[[], None]) -> None:
        if self.tallies:
            self.tallies = [first + second for first, second in zip(self.tallies[::2], self.tallies[1::2], strict=True)]
            self.dags, self.stride = self.dags[1::2], 2 * self.stride
        else:
            self.chain.anneal(ANNEALING_ROUNDS)
        while len(self.tallies) < BLOCKS:
            tally = np.zeros(self.chain.state.edges.shape, dtype=np.int32)
            for _ in range(KEPT_DAGS):
                self.chain.sample(self.stride, tally if len(self.tallies) >= BURN_IN else None)
                self.dags.append(packed(self.chain.state.edges))
                tick()
            self.tallies.append(tally)

    @property
    def blocks(self) -> np.ndarray:
        """The edge probabilities from each block after the burn-in."""
        return np.array(self.tallies[BURN_IN:], dtype=np.float32) / (KEPT_DAGS * self.stride)


def _standard_errors(blocks: np.ndarray) -> np.ndarray:
    """The largest of those between chains, half-chains and blocks. The last two also see a chain that drifts."""
    errors = []
    for parts in (CHAINS, 2 * CHAINS, CHAINS * (BLOCKS - BURN_IN)):
        means = blocks.reshape(parts, -1, *blocks.shape[2:]).mean(axis=1)
        errors.append(means.std(axis=0, ddof=1, dtype=float) / np.sqrt(parts))
    return np.max(errors, axis=0)


def _visits(edges: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """A list of nodes to pick moves from, in which those whose edges are slow to settle stand more often.

    Most of a large graph settles at once. The list is fixed during a doubling, so each move keeps the posterior.
    """
    need = np.maximum(errors, errors.T).max(axis=0) ** 2
    need += (edges + edges.T) @ need / 4  # an edge often turns only together with its neighbours
    shares = (1 - FOCUS) / len(need) + FOCUS * need / need.sum()
    return np.repeat(np.arange(len(need)), np.ceil(20 * len(need) * shares).astype(int))


class SampledPosterior(GraphPosterior):
    """What `sample_posterior` found."""

    def __init__(self, runs: list[_Run], earlier_error: float | None) -> None:
        """`earlier_error` is the largest error that the run had at half its length, if it has been doubled."""
        self._chains, self.rounds = [run.chain for run in runs], BLOCKS * KEPT_DAGS * runs[0].stride
        self._dags = np.concatenate([run.dags[BURN_IN * KEPT_DAGS :] for run in runs])
        self._errors, self._earlier_error = _standard_errors(np.array([run.blocks for run in runs])), earlier_error
        counts = np.array([np.sum(run.tallies[BURN_IN:], axis=0) for run in runs])
        self._by_run = counts / (self.rounds * (BLOCKS - BURN_IN) // BLOCKS)

    @property
    def edges_by_run(self) -> np.ndarray:
        return self._by_run

    @cached_property
    def edges(self) -> np.ndarray:
        return self._by_run.mean(axis=0)

    @property
    def standard_errors(self) -> np.ndarray:
        return self._errors

    @property
    def converged(self) -> bool:
        """Four chains can agree by luck, so a pass must be clear, or else foreshadowed at half the length."""
        error, earlier = self._errors.max(), self._earlier_error
        foreshadowed = earlier is not None and earlier <= FORESHADOWED * LARGEST_ERROR
        return bool(error <= LARGEST_ERROR * (1 if foreshadowed else CLEAR))

    @cached_property
    def ancestors(self) -> np.ndarray:
        count, variables = self._dags.shape[:2]
        into = [np.nonzero(parents_in(self._dags, node)) for node in range(variables)]
        dags, causes = map(np.concatenate, zip(*into, strict=True))
        effects = np.repeat(np.arange(variables), [len(own) for own, _ in into])
        edges = SortedEdges.of(dags, causes, effects, np.ones(len(dags)))
        paths = [np.count_nonzero(edges.path_sums(cause, count, variables), axis=0) for cause in range(variables)]
        # Edges are tallied in every round and paths only in the kept DAGs, but an edge is a path.
        return np.maximum(np.array(paths) / count, self.edges)

    @property
    def log_evidence(self) -> None:
        return None

    @cached_property
    def best(self) -> Dag:
        for chain in self._chains:
            chain.budget = np.inf
        climbed = in_parallel(lambda chain: chain.climb(CLIMB_ROUNDS), self._chains)
        return max(climbed, key=lambda found: found[0])[1]

    def log_probabilities(self, dags: np.ndarray) -> np.ndarray:
        raise InputError("The sampler gives no probability of a whole DAG. The exact engine does, up to 24 variables.")

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """The kept DAGs in random order, and again from the start if more are asked for."""
        return self._dags[np.resize(rng.permutation(len(self._dags)), count)]


def sample_posterior(
    score: RegressionScore, prior: GraphPrior, seed: int, effort: float = 1.0, progress: Progress = silent
) -> SampledPosterior:
    target, start = target_of(score, prior), prior.knowledge.required
    return run_chains([Chain(target, start, stream(seed, "chain", index)) for index in range(CHAINS)], effort, progress)


def run_chains(chains: Sequence[Chain], effort: float, progress: Progress) -> SampledPosterior:
    """Double the rounds until the check passes, or until another doubling would exceed the budget."""
    runs, budget = [_Run(chain) for chain in chains], operations_allowed(len(chains[0].dag), effort)
    for chain in chains:
        chain.budget = budget
    stage = "Sampling DAGs"
    ticks: list[None] = []
    error: float | None = None

    def extend(run: _Run) -> None:
        try:
            run.extend(lambda: ticks.append(None))
        except OutOfBudget:
            raise too_dense(run.chain) from None
        run.chain.budget = np.inf  # from here on a doubling is either made whole or not begun

    while True:
        ticks.clear()
        total = CHAINS * KEPT_DAGS * (BLOCKS // 2 if runs[0].tallies else BLOCKS)
        in_parallel(extend, runs, tick=lambda: progress(stage, len(ticks) / total))  # noqa: B023
        found = SampledPosterior(runs, error)
        if found.converged or 2 * max(run.chain.operations for run in runs) > budget:
            return found
        for run in runs:
            run.chain.visits = _visits(found.edges, found.standard_errors)
        error = float(found.standard_errors.max())
        stage = f"Sampling twice as long, since the largest error is {error:.3f}"
