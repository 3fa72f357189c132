"""The typed findings of `analyse`, against plain rows and enumeration."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from causalrates import Prior, Statistics, analyse, posterior
from causalrates.analysis.links import summary_graph
from causalrates.analysis.sensitivity import FACTOR, extrapolated, recomputed
from causalrates.analysis.worth import weakest_sure_link
from causalrates.models.worlds import WORLDS, RandomGraph, simulate
from faulty import planted
from oracles import frame_of

CHAIN = np.eye(4, k=1) * 0.8


def least_squares(frame, effect, regressors):
    """The coefficients, their standard errors and the residuals."""
    design = np.column_stack([frame[regressors], np.ones(len(frame))])
    slopes = np.linalg.lstsq(design, frame[effect])[0]
    residuals = frame[effect].to_numpy() - design @ slopes
    variance = residuals @ residuals / (len(frame) - design.shape[1])
    return slopes, np.sqrt(variance * np.linalg.inv(design.T @ design).diagonal()), residuals


@pytest.mark.parametrize("adjust", [[], ["age"]])
def test_coefficients_are_those_of_least_squares_in_the_users_units(rng, adjust):
    z, b, age, noise = rng.normal(size=(4, 900))
    frame = pd.DataFrame({"z": 1e3 * (z + 0.5 * age), "y": 1e-2 * (z - 2 * b + age + noise), "b": b, "age": age})
    found = analyse(posterior(frame[["z", "y", "b", *adjust]], adjust=adjust, tiers=[["z", "b"], ["y"]]))
    table = found.coefficients.set_index("cause").loc[["z", "b"]]
    slopes, errors, residuals = least_squares(frame, "y", ["z", "b", *adjust])
    # From 2,000 draws, a median has an error of 0.03 standard errors, and a 2.5% quantile one of 0.06.
    for column, sigmas in (("coefficient", 0), ("lower", -1.96), ("upper", 1.96)):
        assert (abs(table[column] - slopes[:2] - sigmas * errors[:2]) < 0.24 * errors[:2]).all()
    left = {name: least_squares(frame, name, adjust)[2] for name in "zby"}
    ratios = [left[name].std() / left["y"].std() for name in "zb"]
    assert list(table["standardised"]) == pytest.approx(list(table["coefficient"] * ratios))
    assert list(table["r_squared"]) == pytest.approx([1 - residuals.var() / left["y"].var()] * 2)


def test_a_dose_that_is_set_in_every_row_has_a_coefficient_and_is_taken_as_hard(rng):
    dose = np.repeat([0.0, 1, 2, 3], 100)
    frame = pd.DataFrame({"dose": dose, "y": 2 * dose + rng.normal(size=400), "target": "dose", "arm": dose})
    found = analyse(posterior(frame, "target", "arm", means="shared"))
    (row,), (target,) = found.coefficients.itertuples(), found.interventions
    assert row.cause == "dose" and row.r_squared == pytest.approx(np.corrcoef(dose, frame["y"])[0, 1] ** 2)
    assert target.kind == "assumed" and target.moved is None and found.responses.empty


def test_each_kind_of_intervention_is_named(rng):
    blocks = []
    for target in ("", "a", "b", "c", "d"):
        noise, table = rng.normal(size=(500, 4)), np.zeros((500, 4))
        for node, name in enumerate("abcd"):
            kept = table @ CHAIN[:, node] * (name + target != "bb")
            table[:, node] = kept + noise[:, node] + 3 * (name == target != "d")
        blocks.append(pd.DataFrame(table, columns=list("abcd")).assign(target=target))
    frame = pd.concat(blocks)[["d", "b", "target", "a", "c"]]
    found = analyse(posterior(frame, "target"))
    kinds = {target.name: target.kind for target in found.interventions}
    assert kinds == {"a": "acted", "b": "hard", "c": "shift", "d": "none"}
    assert "done nothing to d (" in found.experiments[0]
    controls, moved = frame[frame["target"] == ""]["c"], frame[frame["target"] == "c"]["c"]
    assert found.interventions[-1].moved == pytest.approx((moved.mean() - controls.mean()) / controls.std())


def test_the_misfit_is_put_on_the_right_variable_whatever_the_order(rng):
    cause, other, noise = rng.normal(size=(3, 6000))
    slope = np.repeat([0.5, 1.5], 3000)
    frame = pd.DataFrame({"z": cause, "b": other, "y": slope * cause + noise, "batch": slope})
    found = analyse(posterior(frame, condition="batch", tiers=[["z"], ["y"]]))
    assert (found.tempering.cause, found.tempering.variable) == ("slopes", "y")
    assert f"6,000 rows count as {found.posterior.effective_rows:,.0f}" in repr(found) and "tempered" in found.methods


def test_the_expected_false_edges_are_the_average_over_draws(rng):
    found = analyse(posterior(frame_of(rng, 0.5 * CHAIN, [(50, {}), (25, {1: 2.0})]), "target"))
    draws, place = found.posterior.sample_models(20_000).dag, found.posterior.names.index
    wrong = np.zeros(len(draws))
    for link in found.links:
        forward, backward = (draws[:, place(a), place(b)] for a, b in [(link.cause, link.effect)[::s] for s in (1, -1)])
        wrong += ~(forward | backward & link.is_open)
    assert not all(link.is_sure for link in found.links)
    assert abs(found.expected_false_edges - wrong.mean()) < 4 * wrong.std() / len(draws) ** 0.5


@pytest.mark.parametrize("rows", [20, 200, 20_000])
def test_the_weakest_sure_link_is_about_where_a_pair_becomes_sure(rows):
    def with_correlation(r):
        matrix = np.eye(6)
        matrix[0, 1] = matrix[1, 0] = r
        return posterior(Statistics.from_covariance(list("abcdef"), matrix, rows))

    weakest = weakest_sure_link(with_correlation(0))
    assert [with_correlation(share * weakest).sure_pairs.at["a", "b"] for share in (0.9, 1.1)] == [False, True]


def test_sensitivity_is_the_posterior_under_other_odds(rng):
    frame = frame_of(rng, 0.5 * CHAIN, [(60, {}), (30, {1: 2.0})]).iloc[:, ::-1]
    found = analyse(posterior(frame, "target", forbidden=[("d", "c")]))
    for column, factor in (("sparser", 1 / FACTOR), ("denser", FACTOR)):
        prior = Prior(edge_odds=found.posterior.prior.edge_odds * factor)
        edges = posterior(frame, "target", forbidden=[("d", "c")], prior=prior).edges
        claims = [edges.at[x.cause, x.effect] + x.is_open * edges.at[x.effect, x.cause] for x in found.links]
        assert claims and list(found.sensitivity[column]) == pytest.approx(claims)


def extrapolation_errors(seeds, variables):
    """For each finding and prior: how far its probability moves, the estimate's error, and whether it misjudges."""
    found = []
    for seed in seeds:
        frame, _ = simulate(WORLDS["ideal"], np.random.default_rng(seed), RandomGraph(variables), targets=2, rows=60)
        result = posterior(frame, "target", "condition", trust_rows=True)
        links, models = [link for link in summary_graph(result)[1] if link.is_sure], result.draws(2000)
        is_open, usual = np.array([[link.is_open, link.claim] for link in links]).T
        for factor in (1 / FACTOR, FACTOR):
            pairs = recomputed(result, links, factor), extrapolated(models, links, factor)
            exact, guessed = (forward + is_open * backward for forward, backward in pairs)
            found += zip(abs(exact - usual), abs(guessed - exact), (exact >= 0.95) != (guessed >= 0.95), strict=True)
    return np.array(found).T


def test_extrapolation_finds_most_of_what_another_prior_changes():
    moves, errors, _ = extrapolation_errors(range(4), 10)
    assert errors.mean() < moves.mean() / 2


def test_next_targets_on_a_chain_settle_what_counting_says(rng):
    # The root of a chain of five is equally likely anywhere, and a target directs all that lies away from it.
    result = posterior(frame_of(rng, np.eye(5, k=1), [(20_000, {})]), "target", prior=Prior(edge_odds=1e-4))
    ranked = analyse(result).next_targets
    expected = {"a": 1.6, "b": 2.8, "c": 3.2, "d": 2.8, "e": 1.6}
    assert {target.name: target.expected for target in ranked} == pytest.approx(expected, abs=4 * 1.2 / 2000**0.5)
    assert ranked[0].name == "c" and len(ranked[0].own) == 2


@pytest.mark.parametrize("kind", ["slopes", "noise", "curvature"])
def test_the_first_residual_plot_shows_the_fault(rng, kind):
    case = planted(rng, kind, rows=1000)
    variable, other, condition = case.place
    tiers = [[name] for name in case.frame.columns[:6]]
    first = analyse(posterior(case.frame, "target", "condition", tiers=tiers)).residuals[0]
    assert (first.variable, first.fault, first.condition) == (variable, kind, condition)
    x, residuals, marked = first.x, first.residuals, first.marked
    if kind == "noise":
        assert residuals[marked].std() > 1.3 * residuals[~marked].std()
    elif kind == "slopes":
        assert abs(np.corrcoef(x[marked], residuals[marked])[0, 1]) > 4 / marked.sum() ** 0.5
    else:
        assert first.against == other and np.corrcoef(x**2, residuals)[0, 1] > 4 / len(x) ** 0.5


def test_chains_that_disagree_are_said_first_and_make_nothing_sure(rng):
    class Disagreeing:
        converged = False

        def __init__(self, graphs):
            self.graphs, self.standard_errors = graphs, np.full((4, 4), 0.04)
            self.edges_by_run = np.array([graphs.edges, 0.85 * graphs.edges])

        def __getattr__(self, name):
            return getattr(self.graphs, name)

    result = posterior(frame_of(rng, CHAIN, [(300, {})]), "target")
    found = analyse(replace(result, graphs=Disagreeing(result.graphs), engine="sampler"))
    assert "not converged" in found.findings[0] and "--effort" in found.findings[0]
    assert len(found.links) == 3 and "no sure link" in found.findings[1] and "nan" not in repr(found)
