import numpy as np
import pandas as pd
import pytest

from causalrates import InputError, Intervention, Prior, plan, posterior
from causalrates.planning.batches import AnalysisSettings
from causalrates.planning.doubt import doubting
from causalrates.planning.pilot import Pilot
from causalrates.planning.problems import of_pilot
from causalrates.reports.plan import plan_findings
from oracles import frame_of, random_weights
from replay import assert_promise_kept, false_alarms_pass, plain_rows, planned_rows, promised_and_kept

pytestmark = false_alarms_pass
PAIR = np.array([[0, 0.7], [0, 0]])
MENU = [{"cost": 1}, {"target": "b", "value": 1.5, "cost": 5}]


def batch_edges(result):
    conditions = result.statistics.conditions
    batch = conditions._replace(means=conditions.means[None], scatters=conditions.scatters[None])
    return AnalysisSettings.of(result).edges(batch, result.effective_rows / result.statistics.rows)[0]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"means": "shared", "prior": Prior(5, 2, 0.3)},
        {"means": "per-condition", "required": [("d", "a")], "tiers": [["b"], ["c"]]},
        {"adjust": ["depth", "site"]},
        {"standardise": False},
        {"model": "textbook"},
        {"model": "textbook", "means": "auto", "forbidden": [("a", "b")]},
        {"model": "textbook", "means": "per-condition"},
    ],
    ids=str,
)
@pytest.mark.parametrize("batch_effect", [0, 40])
def test_the_batch_gives_the_numbers_of_posterior(rng, options, batch_effect):
    weights, experiments = random_weights(rng, 4, 0.6, 0.2, 0.6), [{"shift": 1}, {"scale": 0.4}, {"value": 1}]
    experiments = [{}, *(each | {"target": name} for each, name in zip(experiments, "abc", strict=True))]
    frame = pd.concat(
        [plain_rows(rng, weights, 1, batch_effect * rng.normal(size=4), each, 25) for each in experiments]
    )
    frame = frame[["d", "b", "a", "c", "target"]]
    if "adjust" in options:
        frame = frame.assign(depth=frame["d"] + rng.normal(size=100), site=rng.choice(list("xyz"), 100))
    result = posterior(frame, "target", trust_rows=True, **options)
    assert batch_edges(result) == pytest.approx(result.edges.to_numpy(), abs=1e-7)


@pytest.mark.parametrize("targets", [[""], ["a"], ["a", "a+b"]])
def test_the_batch_follows_posterior_where_there_is_nothing_to_compare_with(rng, targets):
    frame = plain_rows(rng, random_weights(rng, 3), 1, 0, {}, 40).assign(target=np.resize(targets, 40))
    result = posterior(frame, "target")
    assert batch_edges(result) == pytest.approx(result.edges.to_numpy(), abs=1e-9)


def settled(result, weights):
    edges = result.edges.to_numpy()
    return (edges[weights != 0].sum() if weights.any() else 1 - edges.sum()) >= 0.95


def test_a_pilots_rows_count_and_its_doubt_is_averaged(rng):
    pilot = frame_of(rng, PAIR, [(60, {})])
    belief = posterior(pilot, "target")
    result = plan(belief, MENU, power=0.8, replicates=2500)
    assert result.pilot_rows == 60 and list(result.edges["edge"]) == ["a -- b"] and not result.warnings
    worlds, successes = belief.sample_models(300, seed=123), []
    for world in zip(worlds.weights, worlds.variances, worlds.intercepts, strict=True):
        frame = pd.concat([pilot, *planned_rows(rng, result, MENU, *world)])
        successes.append(settled(posterior(frame, "target"), world[0]))
    assert_promise_kept(result, successes)


def test_new_rows_have_the_pilots_covariates(rng):
    """A draw that joins the pair is saturated, so its law of all columns is the pilot's, up to its noise."""
    depth, site = rng.normal(50, 5, 20_000), rng.choice(list("xyz"), 20_000)
    depth += 4 * (site == "y")
    effects = np.column_stack([0.3 * depth - 2 * (site == "z"), 7 - 0.1 * depth])
    frame = plain_rows(rng, PAIR, 1, effects, {}, len(depth)).assign(depth=depth, site=site)
    belief = posterior(frame, "target", adjust=["depth", "site"])
    laws = Pilot(belief).with_covariates(belief.sample_models(400)).law(Intervention())
    rows, mean, scatter = belief.statistics.moments[0]
    deviations = np.sqrt(scatter.diagonal() / rows)
    assert abs((laws.mean.mean(axis=0) - mean) / deviations).max() < 1 / np.sqrt(rows)
    gaps = (laws.covariance.mean(axis=0) - scatter / rows) / np.outer(deviations, deviations)
    assert abs(gaps).max() < 1 / np.sqrt(rows)


@pytest.mark.slow
def test_a_pilot_with_a_covariate_keeps_its_promise(rng):
    def rows(weights, variances, intercepts, slopes, experiment, count):
        depth = rng.normal(size=count)
        moved = intercepts + depth[:, None] * slopes
        return plain_rows(rng, weights, variances, moved, experiment, count).assign(depth=depth)

    pilot, experiments = rows(PAIR, 1, 3, np.array([1, -1]), {}, 200), [{}, {"target": "a", "scale": 0.4}]
    belief = posterior(pilot, "target", adjust=["depth"])
    result = plan(belief, experiments, power=0.8, replicates=5000)
    worlds, successes = belief.sample_models(800, seed=123), []
    for weights, variances, intercepts in zip(worlds.weights, worlds.variances, worlds.intercepts, strict=True):
        slopes = np.polyfit(pilot["depth"], pilot[["a", "b"]].to_numpy() @ (np.eye(2) - weights), 1)[0]
        world = weights, variances, intercepts - slopes * pilot["depth"].mean(), slopes
        more = [rows(*world, *each) for each in zip(experiments, result.table["samples"], strict=True) if each[1]]
        successes.append(settled(posterior(pd.concat([pilot, *more]), "target", adjust=["depth"]), weights))
    assert_promise_kept(result, successes)


def test_a_decisive_pilot_needs_nothing_more(rng):
    belief = posterior(frame_of(rng, PAIR, [(300, {}), (300, {0: 2.0})]), "target")
    result = plan(belief, MENU[:1], replicates=1000)
    assert result.cost == 0 and result.goal_met and result.power.estimate > 0.99
    assert plan_findings(result, ["observe"])[0] == "The pilot already meets the goal."


def test_a_pilots_knowledge_and_model_are_kept(rng):
    frame = frame_of(rng, PAIR, [(100, {})]).drop(columns="target")
    with pytest.raises(InputError, match="An intervention on a or b would"):
        plan(frame, [{"cost": 1}], replicates=500)
    assert plan(posterior(frame, tiers=[["a"], ["b"]]), [{"cost": 1}], replicates=500).cost == 0
    assert plan(posterior(frame, required=[("a", "b")]), [{"cost": 1}], replicates=500).cost == 0
    assert plan(posterior(frame, model="textbook"), MENU, replicates=500).model == "textbook"
    with pytest.raises(InputError, match="analysed under the adaptive model"):
        plan(posterior(frame), MENU, model="textbook")


def test_a_shift_cannot_direct_an_edge_if_all_intercepts_move(rng):
    belief = posterior(frame_of(rng, PAIR, [(100, {})]), "target", means="per-condition")
    with pytest.raises(InputError, match="No allowed experiment can settle a -- b"):
        plan(belief, [{}, {"target": "a", "shift": 1}])


def curved(rng, count):
    a, noise, other = rng.normal(size=(3, count))
    return pd.DataFrame({"a": a, "b": a + 0.3 * np.hypot(1, 2 * a) + noise, "c": other, "target": ""})


@pytest.mark.parametrize("rows", [600, 4000])
def test_a_curved_pilot_bounds_what_rows_can_buy(rng, rows):
    belief = posterior(curved(rng, rows), "target")
    result = plan(belief, [{"cost": 1}], budget=20_000, edges=[("a", "c")], probability=0.9, replicates=500)
    assert "curved relations" in result.warnings[-1] and np.isnan(result.asymptotic_cost)
    final = posterior(curved(rng, rows + int(result.cost)), "target")
    assert result.effective_rows == pytest.approx(final.effective_rows)
    assert batch_edges(final) == pytest.approx(final.edges.to_numpy(), abs=1e-7)


def test_a_rejected_pilot_does_not_simply_meet_the_goal(rng):
    slopes = {"": 1.0, "a": 2.0}
    frames = [
        plain_rows(rng, np.array([[0, slope, 0], [0, 0, 1], [0, 0, 0]]), 1, 0, experiment, 1500)
        for slope, experiment in zip(slopes.values(), [{}, {"target": "a", "value": 2, "spread": 1}], strict=True)
    ]
    frames.append(plain_rows(rng, np.array([[0, 1, 0], [0, 0, 2], [0, 0, 0]]), 1, 0, {"target": "b", "value": 0}, 1500))
    belief = posterior(pd.concat(frames), "target")
    result = plan(belief, [{"cost": 1}], replicates=500)
    text = " ".join(plan_findings(result, ["observe"]))
    assert not result.goal_met and result.effective_rows == pytest.approx(belief.effective_rows) != 4500
    assert "cannot be relied on" in text and "fails the test of fit" in text and "4,500 rows are tempered" in text


@pytest.mark.slow
def test_a_plan_for_a_dense_graph_does_not_rest_on_its_pilots_gaps(rng):
    """Plans for the pilot's own posterior fall short by about 0.3."""
    shortfalls = [np.subtract(*promised_and_kept(rng, 6, 0.9, 0.2, 100)[:2]) for _ in range(30)]
    assert np.mean(shortfalls) < 3 * np.std(shortfalls, ddof=1) / np.sqrt(30)


def test_doubt_multiplies_the_odds_of_all_edges_but_those_of_interest(rng):
    pilot = posterior(frame_of(rng, np.eye(3, k=1), [(40, {})])[["c", "a", "b"]], forbidden=[("c", "a")])
    doubted = doubting(pilot, of_pilot(pilot, [("a", "b")], 0.95, []), 16.0)
    dags = ["[a][b|a][c|b]", "[a][b|a][c|a:b]", "[a][b][c]", "[a|c][b][c]"]
    plain, dense = pilot.log_probabilities(dags), doubted.log_probabilities(dags)
    assert np.exp(dense[:3] - plain[:3] - dense[2] + plain[2]) == pytest.approx([16, 256, 1]) and dense[3] == -np.inf


def test_a_plan_that_can_only_rest_on_a_collider_says_so(rng):
    weights = np.array([[0, 0, 1.0], [0, 0, 1.0], [0, 0, 0]])
    result = plan(posterior(frame_of(rng, weights, [(4000, {})]), "target"), [{"cost": 1}], power=0.8, replicates=500)
    assert result.goal_met and "truly absent" in result.notes[0] and "An intervention on" in result.notes[0]
