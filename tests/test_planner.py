import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalrates import InputError, LinearModel, plan, posterior
from causalrates.planning.menu import Menu
from causalrates.planning.rehearsal import Question, Rehearsal
from oracles import frame_of, letters, random_weights

PAIR = LinearModel.from_edges("ab", [("a", "b", 0.7)])
MENU = [{"cost": 1}, {"target": "b", "value": 1.5, "cost": 5}]


def conditions_of(result, names):
    planned = [row for row in result.table.itertuples() if row.samples]
    return [(row.samples, {names.index(row.target): row.value} if row.target else {}) for row in planned]


def assert_promise_kept(result, successes):
    promised = result.power.estimate
    error = np.sqrt(promised * (1 - promised) * (1 / len(successes) + 1 / result.replicates))
    print(
        f"promised {promised:.3f}, replayed {np.mean(successes):.3f}, z {(np.mean(successes) - promised) / error:.2f}"
    )
    assert abs(np.mean(successes) - promised) < 3.5 * error


@pytest.mark.parametrize("seed", range(20))
def test_plans_keep_their_promise_on_plain_rows(seed):
    rng, d = np.random.default_rng(seed), 2 + seed % 3
    weights, variances, names = random_weights(rng, d, 0.6, 0.6), rng.uniform(0.5, 2, d), letters(d)
    experiments = [{"cost": 1}] + [
        {"target": name, "value": rng.uniform(1, 2.5), "cost": rng.uniform(2, 6)} for name in names
    ]
    goal = rng.uniform(0.7, 0.9)
    result = plan(LinearModel(tuple(names), weights, variances), experiments, power=goal, replicates=4000)
    assert result.goal_met and result.power.upper >= goal
    frames = (frame_of(rng, weights, conditions_of(result, names), variances=variances) for _ in range(600))
    assert_promise_kept(
        result, [(posterior(frame, "target").edges.to_numpy()[weights != 0] >= 0.95).all() for frame in frames]
    )


@pytest.mark.parametrize(
    ("model", "experiments"),
    [
        (PAIR, MENU),
        (PAIR, [*MENU, {"target": "a", "value": 1, "cost": 8}]),
        (LinearModel.from_edges("abc", [("a", "b", 0.9), ("b", "c", 0.6)]), MENU),
    ],
)
def test_no_design_on_a_grid_is_a_tenth_cheaper(model, experiments):
    result, menu = plan(model, experiments), Menu.from_specs(experiments, model.names)
    question = Question([tuple(edge) for edge in np.argwhere(model.weights)], 0.95, menu.interventions, None)
    rehearsal, steps = Rehearsal(question, model, 10_000, 99, "grid"), 20 if len(experiments) == 2 else 8
    mixes = [
        np.array(mix, float)
        for mix in itertools.product(range(steps + 1), repeat=len(experiments))
        if sum(mix) == steps
    ]
    best = max(rehearsal.power(menu.counts(mix, result.cost / 1.1)) for mix in mixes)
    print(f"cost {result.cost}; the best power on the grid at cost / 1.1 is {best:.3f}")
    assert 0.8 < best < 0.9


def test_a_pilots_rows_count_and_its_doubt_is_averaged(rng):
    pilot = frame_of(rng, PAIR.weights, [(60, {})])
    belief = posterior(pilot, "target")
    result = plan(belief, MENU, replicates=5000)
    assert result.pilot_rows == 60 and list(result.edges["edge"]) == ["a -- b"]
    worlds, successes = belief.sample_models(800, seed=123), []
    for weights, variances, intercepts in zip(worlds.weights, worlds.variances, worlds.intercepts, strict=True):
        more = frame_of(rng, weights, conditions_of(result, ["a", "b"]), variances=variances, intercepts=intercepts)
        edges = posterior(pd.concat([pilot, more]), "target").edges.to_numpy()
        successes.append((edges[weights != 0].sum() if weights.any() else 1 - edges.sum()) >= 0.95)
    assert_promise_kept(result, successes)


def test_a_decisive_pilot_needs_nothing_more(rng):
    result = plan(
        posterior(frame_of(rng, PAIR.weights, [(300, {}), (300, {0: 2.0})]), "target"), MENU[:1], replicates=1000
    )
    assert result.cost == 0 and result.goal_met and result.power.estimate > 0.99


def test_budgets_and_caps_hold():
    within = plan(PAIR, MENU, budget=120, replicates=4000)
    assert 115 <= within.cost <= 120 and within.power.upper >= within.alternatives["power"].max()
    assert not plan(PAIR, MENU, power=0.9, budget=60, replicates=2000).goal_met
    capped = plan(PAIR, [MENU[0], MENU[1] | {"max_samples": 150}], replicates=2000)
    assert capped.goal_met and capped.table["samples"][1] <= 150
    hopeless = plan(PAIR, [each | {"max_samples": 8} for each in MENU], replicates=2000)
    assert not hopeless.goal_met and list(hopeless.table["samples"]) == [8, 8]
    free = plan(PAIR, [{"cost": 0, "max_samples": 500}, MENU[1]], replicates=2000)
    assert free.goal_met and free.table["samples"][0] == 500


@given(
    st.lists(st.tuples(st.floats(0.1, 20), st.integers(0, 300), st.floats(0, 1)), min_size=1, max_size=5),
    st.floats(0, 2000),
)
def test_counts_stay_within_budget_and_caps(entries, budget):
    menu = Menu.from_specs([{"cost": cost, "max_samples": cap} for cost, cap, _ in entries], ["a"])
    counts = menu.counts(np.array([spend for *_, spend in entries]), budget)
    assert menu.cost(counts) <= budget + 1e-6 and (np.array(counts) <= menu.caps).all() and min(counts) >= 0


@pytest.mark.parametrize(
    ("experiments", "options", "cause"),
    [
        ([{"cost": 1}], {}, "settle a -> b. An intervention on a or b would"),
        ([{"cost": -1}], {}, "negative"),
        ([{"cost": 0}], {}, "needs max_samples"),
        ([{"target": "z", "value": 1}], {}, "'z'"),
        ([{"target": "a"}], {}, "needs the value"),
        (MENU, {"edges": [("b", "a")]}, "b -> a is not in the model"),
        (MENU, {"power": 1.2}, "between 0 and 1"),
    ],
)
def test_impossible_plans_are_named(experiments, options, cause):
    with pytest.raises(InputError, match=cause):
        plan(PAIR, experiments, **options)


def test_a_pilot_cannot_be_directed_by_observation(rng):
    with pytest.raises(InputError, match="An intervention on a or b would"):
        plan(frame_of(rng, PAIR.weights, [(100, {})]).drop(columns="target"), [{"cost": 1}], replicates=1000)
