import itertools

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from causalrates import InputError, Intervention, LinearModel, concentration, plan, posterior
from causalrates.cli import main
from causalrates.planning import problems
from causalrates.planning.limits import exponents
from causalrates.planning.menu import Menu
from causalrates.planning.simulation import Simulation
from oracles import letters, random_weights
from replay import assert_promise_kept, false_alarms_pass, plain_rows, planned_rows

pytestmark = false_alarms_pass
PAIR = LinearModel.from_edges("ab", [("a", "b", 0.7)])
MENU = [{"cost": 1}, {"target": "b", "value": 1.5, "cost": 5}]
KINDS = ["value", "shift", "scale", "spread", "any"]


def slow_but(quick, cases):
    return [pytest.param(case, marks=() if index in quick else pytest.mark.slow) for index, case in enumerate(cases)]


def random_experiment(rng, kind, name, mean):
    kind = rng.choice(KINDS[:-1]) if kind == "any" else kind
    step = rng.uniform(1, 2.5)
    settings = {
        "value": {"value": mean + step},
        "spread": {"value": mean + step, "spread": rng.uniform(0.5, 1.5)},
        "shift": {"shift": step},
        "scale": {"scale": rng.uniform(0.2, 0.6)},
    }
    return {"target": name, "cost": rng.uniform(2, 6), **settings[kind]}


@pytest.mark.parametrize("seed", slow_but((0, 1, 2), range(20)))
def test_plans_keep_their_promise_on_plain_rows(seed):
    rng, d = np.random.default_rng(seed), 2 + seed % 3
    weights, variances, names = random_weights(rng, d, 0.6, 0.6), rng.uniform(0.5, 2, d), letters(d)
    means, goal = rng.uniform(1, 4, d), rng.uniform(0.7, 0.9)
    intercepts = means - means @ weights
    experiments = [
        {"cost": 1},
        *(random_experiment(rng, KINDS[seed % 5], *each) for each in zip(names, means, strict=True)),
    ]
    result = plan(LinearModel(tuple(names), weights, variances, intercepts), experiments, power=goal, replicates=2500)
    assert result.goal_met and result.power.upper >= goal
    repeats = range(300 if seed < 3 else 800)
    frames = (pd.concat(planned_rows(rng, result, experiments, weights, variances, intercepts)) for _ in repeats)
    assert_promise_kept(
        result, [(posterior(frame, "target").edges.to_numpy()[weights != 0] >= 0.95).all() for frame in frames]
    )


GRIDS = [
    (PAIR, MENU),
    (PAIR, [*MENU, {"target": "a", "value": 1, "cost": 8}]),
    (LinearModel.from_edges("abc", [("a", "b", 0.9), ("b", "c", 0.6)]), MENU),
    (PAIR, [{"cost": 1}, {"target": "a", "shift": 2, "cost": 2}, {"target": "a", "value": 2, "cost": 9}]),
]


@pytest.mark.parametrize("case", slow_but((0,), GRIDS))
def test_no_design_on_a_grid_is_a_tenth_cheaper(case):
    model, experiments = case
    result, menu = plan(model, experiments), Menu.from_specs(experiments, model.names)
    menu = menu.with_fewest(np.full(len(experiments), result.fewest_rows))
    problem = problems.of_hypothesis(model, None, 0.95, menu.interventions, "adaptive")
    simulation, steps = Simulation(problem, model, 10_000, 99, "grid"), 12 if len(experiments) == 2 else 8
    mixes = [mix for mix in itertools.product(range(steps + 1), repeat=len(experiments)) if sum(mix) == steps]
    best = max(simulation.power(menu.counts(np.array(mix, float), result.cost / 1.1)) for mix in mixes)
    print(f"cost {result.cost}; the best power on the grid at cost / 1.1 is {best:.3f}")
    assert 0.8 < best < 0.9


def test_the_textbook_model_is_planned_on_request(rng):
    result = plan(PAIR, MENU, model="textbook", replicates=2500)
    frames = (pd.concat(planned_rows(rng, result, MENU, PAIR.weights, 1.0)) for _ in range(300))
    assert_promise_kept(
        result, [posterior(frame, "target", model="textbook").edges.at["a", "b"] >= 0.95 for frame in frames]
    )
    # Two routes to one number: the sum over DAGs at population moments, and the closed form.
    rates = concentration(PAIR, [Intervention(), Intervention({"b": 1.5})], result.table["samples"])
    assert result.edges["exponent"][0] == pytest.approx(rates.edges["exponent"][0], rel=1e-6)


def test_the_adaptive_exponent_takes_nothing_from_the_means():
    """Under b -> a with a free intercept, all that misfits is the variance of a: 1/(1 + w²) if observed, 1 if not."""
    result = plan(PAIR, MENU, replicates=500)
    share, given_b = result.table["samples"][0] / result.table["samples"].sum(), 1 / (1 + 0.7**2)
    exponent = (np.log(share * given_b + 1 - share) - share * np.log(given_b)) / 2
    assert result.edges["exponent"][0] == pytest.approx(exponent, rel=1e-6)
    rows = result.asymptotic_cost / (share + 5 * (1 - share))
    assert rows == pytest.approx(np.log(19) / exponent, rel=1e-6) and not result.notes


def test_what_only_moves_a_mean_settles_polynomially():
    result = plan(PAIR, [{}, {"target": "a", "shift": 2}], replicates=500)
    assert result.goal_met and np.isnan(result.asymptotic_cost) and "only as a power" in " ".join(result.notes)
    # Beside observations, a root that is set with its usual spread looks shifted. Alone it is taken as hard.
    problem = problems.of_hypothesis(PAIR, None, 0.95, [Intervention(), Intervention({"a": 2}, 1)], "adaptive")
    assert exponents(problem, PAIR, (1, 1)) == [0]
    assert exponents(problem, PAIR, (0, 1)) == pytest.approx([np.log(1 + 0.7**2) / 2])


def test_budgets_and_caps_hold():
    within = plan(PAIR, MENU, budget=400, replicates=1000)
    assert 395 <= within.cost <= 400 and within.power.upper >= within.alternatives["power"].max()
    assert not plan(PAIR, MENU, power=0.9, budget=200, replicates=500).goal_met
    assert plan(PAIR, MENU, budget=5, replicates=500).cost == 0
    capped = plan(PAIR, [MENU[0], MENU[1] | {"max_samples": 155}], replicates=2000)
    assert capped.goal_met and capped.table["samples"][1] <= 155
    hopeless = plan(PAIR, [each | {"max_samples": 20} for each in MENU], replicates=500)
    assert not hopeless.goal_met and list(hopeless.table["samples"]) == [20, 20]
    free = plan(PAIR, [{"cost": 0, "max_samples": 500}, MENU[1]], replicates=500)
    assert free.goal_met and free.table["samples"][0] == 500


def test_no_condition_is_too_small_to_check():
    """Three rows of each would settle so strong an edge. Slopes are compared from 1 + 1 + 10."""
    strong, experiments = LinearModel.from_edges("ab", [("a", "b", 20.0)]), [{}, {"target": "b", "value": 40}]
    result = plan(strong, experiments, replicates=500)
    assert list(result.table["samples"]) == [12, 12] and "cannot be fewer" in result.notes[0]
    capped = plan(strong, [{}, experiments[1] | {"max_samples": 8}], replicates=500)
    assert not capped.goal_met and capped.table["samples"][1] == 0 and "too low for any use" in capped.notes[0]


@pytest.mark.parametrize(("shift_cost", "chosen"), [(1, 1), (1000, 2)])
def test_one_kind_of_intervention_is_chosen_for_a_target(shift_cost, chosen):
    experiments = [{}, {"target": "a", "shift": 3, "cost": shift_cost}, {"target": "a", "value": 3, "cost": 50}]
    result = plan(PAIR, experiments, replicates=500)
    assert list(np.flatnonzero(result.table["samples"])) == [0, chosen] and "Do not add" in " ".join(result.notes)


@given(
    st.lists(st.tuples(st.floats(0.1, 20), st.integers(1, 300), st.floats(0.001, 1)), min_size=1, max_size=5),
    st.floats(0, 2000),
    st.integers(1, 30),
)
def test_counts_use_the_budget_within_their_bounds(entries, budget, fewest):
    menu = Menu.from_specs([{"cost": cost, "max_samples": cap} for cost, cap, _ in entries], ["a"])
    menu = menu.with_fewest(np.full(len(entries), fewest))
    counts = np.array(menu.counts(np.array([spend for *_, spend in entries]), budget))
    left, can_grow = budget - menu.cost(counts), (counts > 0) & (counts < menu.caps)
    assert left >= -1e-5 and (menu.costs[can_grow] > left).all()
    assert (counts <= menu.caps).all() and ((counts == 0) | (counts >= fewest)).all()


@pytest.mark.parametrize(
    "experiment", [{"value": 1, "spread": 2}, {"shift": -2}, {"scale": 0.3}, {"scale": 0.5, "shift": 1}]
)
def test_laws_match_plain_rows(rng, experiment):
    edges = [("a", "b", 0.8), ("b", "c", -0.6), ("a", "c", 0.5)]
    model = LinearModel.from_edges("abc", edges, {"b": 2}, {"a": 3, "b": 7})
    assert model.law().mean == pytest.approx([3, 7, 0])
    experiment = experiment | {"target": "b"}
    table = plain_rows(rng, model.weights, model.variances, model.intercepts, experiment, 100_000)[list("abc")]
    law = model.law(Intervention.from_spec(experiment))
    white = np.linalg.solve(np.linalg.cholesky(law.covariance), (table.to_numpy() - law.mean).T)
    error = np.sqrt(2 / len(table))
    assert abs(white.mean(axis=1)).max() < 4 * error and abs(np.cov(white) - np.eye(3)).max() < 4 * error


def test_a_far_value_needs_the_mean(tmp_path):
    def planned(more):
        (tmp_path / "plan.yaml").write_text(
            "variables: [a, b]\nreplicates: 2000\nedges: [{cause: a, effect: b, weight: 0.5}]\n"
            f"experiments: [{{cost: 1}}, {{target: a, value: 37, cost: 10}}]\n{more}"
        )
        return CliRunner().invoke(main, ["plan", str(tmp_path / "plan.yaml"), "--out", str(tmp_path / "out")])

    for unstated in ("", "means: {b: 5}"):
        result = planned(unstated)
        assert result.exit_code == 2 and "37 standard deviations" in result.stderr and "means: {a:" in result.stderr
    assert planned("means: {a: 36}").exit_code == 0
    near = LinearModel.from_edges("ab", [("a", "b", 0.5)])
    expected = plan(near, [{"cost": 1}, {"target": "a", "value": 1, "cost": 10}], replicates=2000)
    assert list(pd.read_csv(tmp_path / "out" / "plan.csv")["samples"]) == list(expected.table["samples"])


@pytest.mark.parametrize(
    ("experiments", "options", "cause"),
    [
        ([{"cost": 1}], {}, "settle a -> b. An intervention on a or b would"),
        ([{"target": "b", "value": 1}], {}, "settle a -> b. Observational samples would"),
        ([{"target": "a", "shift": 2}], {}, "settle a -> b. Observational samples would"),
        ([{}, {"target": "a", "shift": 0}], {}, "settle a -> b. Setting a or b to values well away"),
        ([{"cost": -1}], {}, "negative"),
        ([{"cost": 0}], {}, "needs max_samples"),
        ([{"target": "z", "value": 1}], {}, "'z'"),
        ([{"target": "a"}], {}, "needs the value"),
        ([{"shift": 1}], {}, "a shift but no target"),
        ([{"target": "a", "value": 1, "shift": 1}], {}, "cannot shift or scale it too"),
        ([{"target": "a", "shift": 1, "spread": 1}], {}, "only a value that is set"),
        ([{"target": "a", "shift": float("nan")}], {}, "finite"),
        ([{"target": "a", "scale": 70}], {}, "between 0 and 1, not 70"),
        ([{}, {"target": "a", "shift": 1}], {"model": "textbook"}, "would turn edges round"),
        (MENU, {"model": "bge"}, "adaptive, textbook"),
        (MENU, {"edges": [("b", "a")]}, "b -> a is not in the model"),
        (MENU, {"power": 1.2}, "between 0 and 1"),
    ],
)
def test_impossible_plans_are_named(experiments, options, cause):
    with pytest.raises(InputError, match=cause):
        plan(PAIR, experiments, **options)
