import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracles
from causalrates import InputError, Intervention, LinearModel, best_allocation, bivariate, concentration
from oracles import letters, random_weights


def random_design(rng, d):
    weights, variances = random_weights(rng, d), rng.uniform(0.5, 2, d)
    settings = [{}] + [{int(node): float(rng.uniform(0.5, 2))} for node in rng.permutation(d)[: rng.integers(d)]]
    interventions = [Intervention({letters(d)[node]: value for node, value in each.items()}) for each in settings]
    return LinearModel(tuple(letters(d)), weights, variances), settings, interventions


def all_exponents(model, settings, shares, means):
    """Of every DAG, from population moments, by least squares."""
    d = len(model.names)
    terms = np.zeros((d, 1 << d))
    for node in range(d):
        moments, total = np.zeros((d + 1, d + 1)), 0
        for setting, share in zip(settings, shares, strict=True):
            if node not in setting:
                free = np.array([other not in setting for other in range(d)])
                mix = np.linalg.inv(np.eye(d) - (model.weights * free).T)
                mean = np.append(mix @ [setting.get(other, 0) for other in range(d)], 1)
                moments += share * (np.pad(mix * (model.variances * free) @ mix.T, (0, 1)) + np.outer(mean, mean))
                total += share
        for mask in range(1 << d):
            index = [other for other in range(d) if mask >> other & 1 and other != node] + [d] * (means == "shared")
            left = moments[node, node] - moments[node, index] @ np.linalg.solve(
                moments[np.ix_(index, index)], moments[index, node]
            )
            terms[node, mask] = total / 2 * np.log(left / total / model.variances[node])
    return terms[np.arange(d), oracles.masks(oracles.dags(d))].sum(axis=1)


@given(
    st.sampled_from(["S1", "S2"]),
    st.floats(0.2, 3),
    st.floats(0.3, 3),
    st.floats(0.3, 3),
    st.floats(0.1, 3),
    st.floats(0.02, 0.98),
)
def test_two_variables_give_the_papers_exponents(truth, w, first, second, y, eta):
    edge = ("X2", "X1", w) if truth == "S1" else ("X1", "X2", w)
    model = LinearModel.from_edges(["X1", "X2"], [edge], {"X1": first, "X2": second})
    found = concentration(model, [Intervention(), Intervention({"X2": y})], [eta, 1 - eta], means="zero")
    assert found.regime == "exponential"
    assert found.exponent == pytest.approx(bivariate.exponent(truth, w, [first, second], y, eta), abs=1e-12, rel=0)
    assert found.rival_exponent("[X1][X2]") == pytest.approx(
        bivariate.exponent(truth, w, [first, second], y, eta, "S3"), abs=1e-12
    )


@pytest.mark.parametrize("seed", range(45))
def test_rivals_match_brute_force(seed):
    rng, d, means = np.random.default_rng(seed), 3 + seed % 3, ("zero", "shared")[seed % 2]
    model, settings, interventions = random_design(rng, d)
    shares, graphs, truth = rng.dirichlet(np.full(len(settings), 3)), oracles.dags(d), model.weights != 0
    exponents, found = all_exponents(model, settings, shares, means), concentration(model, interventions, shares, means)
    fits, extra = exponents < 1e-10, graphs.sum(axis=(1, 2)) - truth.sum()
    assert found.closest_exponent == pytest.approx(exponents[~fits].min(), abs=1e-11)
    assert found.power == min(extra[fits & (graphs != truth).any(axis=(1, 2))] / 2, default=np.inf)
    for index in rng.choice(len(graphs), 5):
        assert found.rival_exponent(oracles.written(graphs[index])) == pytest.approx(exponents[index], abs=1e-11)
    reach = np.linalg.inv(np.eye(d) - graphs) > 0.5
    for edge in found.edges.itertuples():
        a, b = letters(d).index(edge.cause), letters(d).index(edge.effect)
        assert edge.exponent == pytest.approx(exponents[~graphs[:, a, b]].min(), abs=1e-11)
        assert edge.direction_exponent == pytest.approx(exponents[~reach[:, a, b]].min(), abs=1e-11)
        assert edge.power == min(extra[fits & ~graphs[:, a, b]] / 2, default=np.inf)


@pytest.mark.parametrize("seed", range(6))
def test_allocation_is_optimal_and_certified(seed):
    rng = np.random.default_rng(seed)
    model = random_design(rng, 4)[0]
    settings = [{}] + [{node: 1.5} for node in range(4)]
    interventions, costs = [Intervention()] + [Intervention({name: 1.5}) for name in "abcd"], rng.uniform(1, 6, 5)
    wanted = np.argwhere(model.weights)[: 1 + seed]
    found = best_allocation(model, interventions, costs, [("abcd"[a], "abcd"[b]) for a, b in wanted])
    relevant = ~oracles.dags(4)[:, *wanted.T].all(axis=1)

    def value(spend):
        return all_exponents(model, settings, spend / costs, "shared")[relevant].min()

    best = found.table["spend"].to_numpy()
    assert value(best) == pytest.approx(found.exponent, rel=1e-6)
    assert found.exponent <= found.upper_bound * (1 + 1e-9) and found.upper_bound <= found.exponent * 1.0001
    assert max(value(0.8 * best + 0.2 * other) for other in rng.dirichlet(np.ones(5), 40)) <= found.upper_bound
    proof = found.certificate["weight"] @ found.certificate.iloc[:, 2:]
    assert proof.max() == pytest.approx(found.upper_bound) and found.certificate["weight"].sum() == pytest.approx(1)


def test_exchange_rate_is_a_ratio_of_derivatives():
    def total(n, m):
        return (n + m) * bivariate.exponent("S2", 0.8, [1, 1], 1.5, n / (n + m))

    model = LinearModel.from_edges("ab", [("a", "b", 0.8)])
    rates = concentration(model, [Intervention(), Intervention({"b": 1.5})], [7, 3], "zero").exchange_rates
    expected = (total(7, 3.001) - total(7, 2.999)) / (total(7.001, 3) - total(6.999, 3))
    assert list(rates) == pytest.approx([1, expected], rel=1e-5)


def test_twelve_variables_need_no_list_of_dags(rng):
    model = LinearModel(tuple(letters(12)), random_weights(rng, 12, 0.3), np.ones(12))
    interventions = [Intervention()] + [Intervention({name: 2.0}) for name in model.names]
    found = best_allocation(model, interventions, [1] + [4] * 12)
    per_row = concentration(model, interventions, found.table["share"]).edges["exponent"].min()
    assert per_row / (found.table["share"] @ ([1] + [4] * 12)) == pytest.approx(found.exponent, rel=1e-6)
    assert found.upper_bound <= 1.0001 * found.exponent


def test_unreachable_edges_are_named():
    model = LinearModel.from_edges("abc", [("a", "b", 1.0), ("b", "c", 1.0)])
    with pytest.raises(InputError, match=r"settle a -> b\. An intervention on a or b would\.$"):
        best_allocation(model, [Intervention(), Intervention({"c": 1.0})])
    with pytest.raises(InputError, match=r"settle a -> b\. Observational samples would"):
        best_allocation(model, [Intervention({"b": 1.0})], edges=[("a", "b")])


@pytest.mark.parametrize("ask", [concentration, best_allocation])
@pytest.mark.parametrize("soft", [Intervention(shifts={"a": 1.0}), Intervention(scales={"a": 0.5})])
def test_soft_interventions_are_refused(ask, soft):
    with pytest.raises(InputError, match="takes every intervention to be hard"):
        ask(LinearModel.from_edges("ab", [("a", "b", 1.0)]), [Intervention(), soft])
