"""The sampler against the exact engine, and each of its moves alone against enumeration."""

import numba
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import oracles
from causalrates import InputError, posterior
from causalrates.graphs.accuracy import shd, sure_edges
from causalrates.inference.protocol import GraphPrior
from causalrates.inference.sampler import engine
from causalrates.inference.sampler.slides import slide
from causalrates.inference.sampler.state import new_state
from causalrates.inference.sampler.sweeps import swap, sweep
from causalrates.models.worlds import WORLDS, RandomGraph, simulate
from causalrates.numerics import threads
from causalrates.scores.regressions import addition_scores, family_score
from oracles import frame_of, random_weights

KNOWLEDGE = {"required": [("d", "b")], "forbidden": [("a", "c")]}


def small(rng, **options):
    frame = frame_of(rng, random_weights(rng, 4), [(14, {}), (8, {1: 1.0})], spread=0.6)
    return posterior(frame, "target", trust_rows=True, **options)


@pytest.mark.parametrize("model", ["adaptive", "textbook"])
def test_the_samplers_scores_are_the_local_ones(rng, model):
    score = small(rng, model=model).score
    scores, work, rows = score.regressions(), np.zeros((5, 4)), np.zeros((5, 4))
    for node, parents in [(0, []), (1, []), (1, [3]), (2, [1, 0]), (1, [3, 0])]:
        family = np.array([*parents, 0, 0], dtype=np.int32)
        assert family_score(scores, node, family, len(parents), work) == pytest.approx(score.local(node, parents))
        addition_scores(scores, node, family, len(parents), work, rows)
        for other in set(range(4)) - {node, *parents}:
            assert rows[0, other] == pytest.approx(score.local(node, [*parents, other]))


@numba.njit
def after_moves(target, state, move, rng):
    for _ in range(3):
        node = int(4 * rng.random())
        if move == 0:
            sweep(target, state, node, rng)
        elif move == -1:
            swap(target, state, node, rng)
        else:
            slide(target, state, node, move, rng)
    return state.edges


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, KNOWLEDGE, {"model": "textbook"}], ids=["adaptive", "knowledge", "textbook"])
@pytest.mark.parametrize("move", [-1, 0, 1, 5], ids=["swap", "sweep", "reversal", "slide"])
def test_each_move_alone_keeps_the_posterior(rng, options, move):
    """No move but the sweep reaches every DAG alone, so each starts from independent exact draws."""
    result, graphs, count = small(rng, **options), oracles.dags(4), 30_000
    chances = np.exp(result.log_probabilities(list(graphs)))
    target = engine.target_of(result.score, GraphPrior(result.prior.edge_odds, result.knowledge))
    places, starts = {graph.tobytes(): index for index, graph in enumerate(graphs)}, rng.choice(543, count, p=chances)
    ends = np.array(
        [places[after_moves(target, new_state(graphs[start], rng), move, rng).tobytes()] for start in starts]
    )
    seen, common = np.bincount(ends, minlength=543), chances * count >= 5
    assert np.mean(ends != starts) > 0.05 and not seen[chances == 0].any()
    expected = np.append(chances[common], chances[~common].sum() + 1e-12) * count
    assert stats.chisquare(np.append(seen[common], seen[~common].sum()), expected).pvalue > 1e-3 / 12


def against_exact(seed, variables, world, with_knowledge, model="adaptive"):
    rng = np.random.default_rng([15, seed])
    frame, weights = simulate(WORLDS[world], rng, graph=RandomGraph(variables), targets=4, rows=(100, 500)[seed % 2])
    options = {"model": model, "trust_rows": True}
    if with_knowledge:
        true, false = (
            [(weights.index[a], weights.index[b]) for a, b in np.argwhere(each)]
            for each in (weights != 0, weights == 0)
        )
        options |= {"required": true[:2], "forbidden": [false[index] for index in rng.choice(len(false), 15)]}
    return (posterior(frame, "target", "condition", engine=name, seed=seed, **options) for name in ("exact", "sampler"))


@pytest.mark.parametrize(
    ("world", "with_knowledge", "model"),
    [("mixed", False, "adaptive"), ("shift", True, "adaptive"), ("ideal", True, "textbook")],
)
def test_the_sampler_agrees_with_the_exact_engine(world, with_knowledge, model):
    exact, sampled = against_exact(0, 8, world, with_knowledge, model)
    assert sampled.converged and 0 < sampled.standard_errors.to_numpy().max() <= 0.015
    assert abs(sampled.edges - exact.edges).to_numpy().max() < 0.05
    # These come from 2,016 kept DAGs and 2,000 exact draws, whose errors are at most 0.011 each.
    assert abs(sampled.ancestors - exact.ancestors).to_numpy().max() < 0.07
    assert abs(sampled.interventions - exact.interventions).to_numpy().max() < 0.07
    assert exact.log_probabilities([sampled.best_dag]) == pytest.approx(exact.log_probabilities([exact.best_dag]))
    assert sampled.log_evidence is None and len(sampled.sample(3000)) == 3000


@pytest.mark.slow
@pytest.mark.parametrize("part", range(2))
def test_no_run_that_passes_the_check_is_off(part):
    errors, passed = [], []
    for seed in range(100 * part, 100 * (part + 1)):
        exact, sampled = against_exact(seed, 12 + seed // 2 % 5, list(WORLDS)[seed // 10], seed % 3 == 0)
        errors.append(abs(sampled.edges - exact.edges).to_numpy().max())
        passed.append(sampled.converged)
    print(f"the worst seed is {100 * part + np.argmax(np.where(passed, errors, 0))}")
    print(f"passed {np.mean(passed):.2f}; largest error among those {np.max(errors, where=passed, initial=0):.3f}")
    assert np.mean(passed) >= 0.9 and np.max(errors, where=passed, initial=0) <= 0.05


def test_a_seed_fixes_the_result_on_any_number_of_cores(monkeypatch):
    found = []
    for cores, seed in ((1, 1), (3, 1), (3, 2)):
        monkeypatch.setattr(threads, "thread_count", lambda cores=cores: cores)
        result = small(np.random.default_rng(0), engine="sampler", seed=seed)
        found.append((result.edges.to_numpy().tolist(), result.sample(5), result.best_dag))
    assert found[0] == found[1] != found[2]


def test_a_run_that_has_not_converged_calls_nothing_sure_on_which_chains_differ(rng, monkeypatch):
    monkeypatch.setattr(engine, "LARGEST_ERROR", 1e-6)
    result = small(rng, engine="sampler", effort=0.01, **KNOWLEDGE)
    assert not result.converged and result.sure.at["d", "b"]
    doubting = small(rng, engine="sampler", **KNOWLEDGE, effort=0.01)
    doubting.graphs.edges_by_run[0, 3, 1], doubting.graphs.edges[3, 1] = 0.84, 0.96
    assert not doubting.sure.at["d", "b"]


@pytest.mark.parametrize(
    ("rows", "conditions"), [(25, 0), (40, 30)], ids=["fewer rows than variables", "one row a knock-out"]
)
def test_more_variables_than_the_exact_engine_takes(rng, rows, conditions):
    weights, names = np.eye(30, k=1) * (np.arange(30) % 3 > 0) * 1.5, [f"g{node}" for node in range(30)]
    tables = [
        oracles.rows(rng, weights, rows),
        *(oracles.rows(rng, weights, 1, set_to={node: -6.0}) for node in range(conditions)),
    ]
    frame = pd.DataFrame(np.vstack(tables), columns=names).assign(target=[""] * rows + names[:conditions])
    result = posterior(frame, "target", effort=0.1)
    joined = (result.edges + result.edges.T).to_numpy()
    assert (
        result.engine == "sampler" and joined[weights != 0].mean() > 0.8 and sure_edges(result.edges, weights)[1] <= 1
    )
    assert shd(result.edges, weights) < (weights != 0).sum() and len(result.effects(samples=200)) == 30 * 29


def test_limits_are_refused_with_their_cost_and_a_way_on(rng):
    with pytest.raises(InputError, match=r"limited to 500 variables.*GB and \d+ minutes.*--columns"):
        posterior(pd.DataFrame(rng.normal(size=(20, 501))))
    with pytest.raises(InputError, match=r"limited to 24.*--engine sampler"):
        posterior(pd.DataFrame(rng.normal(size=(50, 25))), engine="exact")
    with pytest.raises(InputError, match=r"budget ran out.*--effort"):
        small(rng, engine="sampler", effort=1e-9)
