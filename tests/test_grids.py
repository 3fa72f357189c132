"""Lists in place of numbers."""

import io

import pandas as pd
import pytest

from causalrates import InputError
from causalrates.figures.style import render
from causalrates.studies.drawing import draw, sweep_columns
from causalrates.studies.sharding import cost_of
from causalrates.studies.study import Study
from projects import GRAPH, MIXTURE, PAIR, run, study_of

SMALL = {"replicates": 300}
EDGE = GRAPH["edges"][0]


def with_condition(**condition):
    return GRAPH | {"conditions": [{}, condition]}


# A study with lists, and the same study at the last point of its grid, whose label follows.
SWEEPS = {
    "weight and prior": (
        PAIR | {"w": [0.4, 0.8], "prior": {"beta": [1, 2]}},
        PAIR | {"prior": {"beta": 2}},
        {"w": 0.8, "prior_beta": 2},
    ),
    "range": (PAIR | {"intervention_value": {"from": 0.5, "to": 1.5, "count": 3}}, PAIR, {"intervention_value": 1.5}),
    "vectors": (PAIR | {"variances": [[1.3, 1], [1.3, 0.7]]}, PAIR, {"variances_2": 0.7}),
    "priors": (PAIR | {"prior": [{"lambda": 2}, {}]}, PAIR, {"prior_lambda": 1}),
    "edge": (GRAPH | {"edges": [EDGE | {"weight": [0.3, 0.8]}]}, GRAPH, {"edges_1_weight": 0.8}),
    "lone target": (with_condition(target="$a", value=[1, 2]), GRAPH, {"conditions_2_value": 2}),
    "two targets": (
        with_condition(target=["$a", "c"], value=[[1, 1], [1, 2]]),
        with_condition(target=["$a", "c"], value=[1, 2]),
        {"conditions_2_value_2": 2},
    ),
    "variance": (GRAPH | {"variances": {"$a": [1, 2]}}, GRAPH | {"variances": {"$a": 2}}, {"variances_$a": 2}),
    "level": (MIXTURE | {"level": [0.5, 0.95]}, MIXTURE, {"level": 0.95}),
}


@pytest.mark.parametrize(("swept", "alone", "label"), SWEEPS.values(), ids=list(SWEEPS))
def test_a_point_of_a_grid_equals_the_study_without_lists(swept, alone, label):
    grid, expected = run(swept | SMALL), run(alone | SMALL)
    last = grid.at_point(-1)
    assert last.study.label == label and last.settings == expected.settings
    assert list(grid.rates)[: len(label)] == list(label) and list(grid.cells)[: len(label) + 1] == ["cell", *label]
    assert len(grid.rates) == len(grid.study.grid) * len(expected.rates)
    for name, table in expected.tables.items():
        pd.testing.assert_frame_equal(last.tables[name].drop(columns=list(label)), table, check_exact=True)
    assert last.summaries.keys() == expected.summaries.keys()
    assert Study.from_record(grid.study.record()) == grid.study


def test_compared_priors_share_one_simulation():
    plain, priors = study_of(PAIR), study_of(PAIR | {"prior": {"beta": [0.5, 0.5 + 1e-9, 2]}})
    assert priors.simulation_record() == plain.simulation_record() and cost_of(priors).bytes == cost_of(plain).bytes
    means = run(PAIR | SMALL | {"prior": {"beta": [0.5, 0.5 + 1e-9]}}).outcome("against")["mean"].to_numpy()
    # Fresh data would move them by about 1.
    assert 0 < abs(means[:4] - means[4:]).max() < 1e-6


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (PAIR | {"w": []}, "list for w is empty"),
        (PAIR | {"w": [1, 1.0]}, "the same one twice"),
        (PAIR | {"w": [1, 0]}, "w is 0 under S1"),
        (PAIR | {"w": [1, "one"]}, "at studies.test.w: 'one' is not a number"),
        (PAIR | {"prior": {"beta": [1, -1]}}, "at studies.test.prior.beta: -1 is less"),
        (PAIR | {"variances": [[1, 2], 1]}, r"at studies.test.variances\[1\]"),
        (PAIR | {"eta": [[0.1], [0.2]]}, r"at studies.test.eta\[1\]"),
        (PAIR | {"w": {"from": 1, "to": 2, "count": 1}}, "a count from 2"),
        (PAIR | {"w": list(range(1, 41)), "intervention_value": list(range(40))}, "1,600 points"),
    ],
)
def test_a_bad_list_is_named(given, cause):
    with pytest.raises(InputError, match=cause):
        study_of(given)


@pytest.mark.parametrize(("name", "points"), [("weight and prior", 4), ("variance", 2), ("level", 2)])
def test_the_figure_of_a_grid_has_every_point(name, points):
    study = run(SWEEPS[name][0] | SMALL)
    numbers = pd.read_csv(io.StringIO(render(lambda: draw(study), {"font_size": 8, "dpi": 50})[2]))
    assert len(numbers[study.swept].drop_duplicates()) == points


def test_columns_that_move_together_make_one_axis():
    table = pd.DataFrame({"a": [1, 1, 2, 2, 3, 3], "tied": [5, 5, 6, 6, 6, 6], "free": [0, 1, 0, 1, 0, 1]})
    assert sweep_columns(table, ["tied", "free", "a"]) == ("a", ["free"])
