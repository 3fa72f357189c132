"""A setting means what was typed, or is refused by name."""

import json
import re

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from causalrates.cli import main
from causalrates.errors import InputError
from causalrates.reading.settings import read_settings, validated
from causalrates.reading.settings_types import typed
from causalrates.reading.settings_yaml import read_yaml
from oracles import ROOT

MODEL = "variables: [a, b]\nedges: [{cause: a, effect: b, weight: 0.5}]\n"


@pytest.fixture
def read(tmp_path):
    def settings(text, part="plan", name="settings.yaml"):
        (tmp_path / name).write_text(text)
        return read_settings(tmp_path / name, part)

    return settings


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("thousands", "line 4: '200', after 'cost: 1', stands alone. A comma ends a value."),
        ("no_space", "Write 'cost: 10'"),
        ("repeated_key", "line 9: the key 'target' repeats that of line 6"),
    ],
)
def test_the_command_refuses_slips(tmp_path, name, cause):
    path = ROOT / "tests" / "cases" / "settings" / f"{name}.yaml"
    result = CliRunner().invoke(main, ["plan", str(path), "--out", str(tmp_path / "out")])
    assert result.exit_code == 2 and cause in result.stderr and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("experiments: [{}]\ngoal: {budget: 50,000}", "'000', after 'budget: 50'"),
        ("experiments: [{}]\ngoal:\n  budget: 50,000", "goal.budget: '50,000' is not a number"),
        ("experiments: [{target: b, value: 1,5}]", "'5', after 'value: 1'"),
        ("experiments: [{target: b, a, value: 1}]", "write [b, a]"),
        ("experiments:\n  - cost:10", "Write 'cost: 10'"),
        ("experiments: [{cost=10}]", "Write 'cost: 10'"),
        ("experiments: [{cost: 1:30}]", "'1:30' is not a number"),
        ("experiments: [{}]\nvariances: {a: 1,5}", "'5', after 'a: 1'"),
        ("experiments: [{}]\nreplicates: 20.000", "'20.000' is not a whole number"),
        ("experiments: [{}]\nexperiments: [{}]", "'experiments' repeats"),
        ("experiments: [{}]\ngaol:", "Did you mean 'goal'"),
        ("experiments: [{cost: 1e999}]", "finite"),
        ("experiments:\n\t- cost: 1", "not tabs"),
        ("experiments: &loop [*loop]", "contains itself"),
    ],
)
def test_slips_in_a_plan(read, text, cause):
    with pytest.raises(InputError) as refusal:
        read(MODEL + text, "plan")
    assert cause in str(refusal.value)


@pytest.mark.parametrize("sizes", ["[1,000]", "[1,500, 2,500]", "[100, 12,500]", "[0,2, 0,6]"])
def test_commas_inside_the_numbers_of_a_list(read, sizes):
    with pytest.raises(InputError, match="would be read as two numbers"):
        read(MODEL + f"experiments: [{{target: [a, b], value: {sizes}}}]")


@pytest.mark.parametrize("sizes", ["[100,200,1000]", "[1e2, 0200, 1_000]", "['100', 2.0e+2, 1E3]"])
def test_numbers_in_any_honest_spelling(read, sizes):
    assert repr(read(sizes, "sample_sizes")) == "[100, 200, 1000]"


def test_names_stay_as_typed(read):
    names = ["2E1", "NO", "010", "1.10", "2020-01-01", "null"]
    text = f"variables: [{', '.join(names)}, '3e1']\nedges: [{{cause: 2E1, effect: NO, weight: 2E1}}]\n"
    plan = read(text + "variances: {NO: 2, 010: 3}\nexperiments: [{target: 1.10, value: 1.10}, {target: null}]", "plan")
    assert plan["variables"] == [*names, "3e1"] and plan["variances"] == {"NO": 2, "010": 3}
    assert plan["edges"] == [{"cause": "2E1", "effect": "NO", "weight": 20}]
    assert plan["experiments"] == [{"target": "1.10", "value": 1.1}, {}]
    assert {type(name) for name in plan["variables"]} == {str}
    assert validated({"files": ["a.csv"], "columns": ["2E1", "1A2"]}, "the options", "analysis")["columns"][0] == "2E1"


def test_nested_values_from_snakemakes_command_line():
    from snakemake.cli import parse_config

    entries = ["paper={scale: 0.5}", "only={studies: true}", "analyses={x: {files: [a.csv], columns: [2E1], log: no}}"]
    assert validated(parse_config(entries), "the config") == {
        "paper": {"scale": 0.5},
        "only": {"studies": True},
        "analyses": {"x": {"files": ["a.csv"], "columns": ["2E1"], "log": False}},
    }
    with pytest.raises(InputError, match=r"unknown key '5'\. A comma ends a value"):
        validated(parse_config(["paper={scale: 1,5}"]), "the config")


@pytest.mark.parametrize("slip", ["variances: {a: 1,5}", "goal: {budget: 50,000}", "goal: {power:0.8}"])
def test_slips_that_another_parser_has_read(slip):
    with pytest.raises(InputError, match=r"A comma ends a value|then a space"):
        validated(yaml.safe_load(f"{MODEL}experiments: [{{}}]\n{slip}"), "the config", "plan")


def test_an_empty_entry_is_kept_where_the_schema_gives_it_a_meaning(tmp_path):
    (tmp_path / "worlds.yaml").write_text("ideal:\nother: {}\n")
    entries = read_yaml(tmp_path / "worlds.yaml")
    assert validated(entries, "it", {"additionalProperties": {"whenEmpty": {}}}) == {"ideal": {}, "other": {}}
    assert validated(entries, "it", {"additionalProperties": {"type": "object"}}) == {"other": {}}


def test_anchors_and_merges_are_yamls(read):
    text = MODEL + "experiments:\n  - &one {target: a, value: 1, cost: 2}\n  - {<<: [{cost: 3}, *one], target: b}\n"
    assert read(text, "plan") == yaml.safe_load(text)
    assert read(json.dumps(yaml.safe_load(text), indent="\t"), "plan", "settings.json") == yaml.safe_load(text)


@pytest.mark.parametrize(
    "path", [*ROOT.glob("config/*.yaml"), ROOT / "lib/causalrates/examples/mine.yaml"], ids=lambda path: path.name
)
def test_the_projects_own_configs_read_as_plain_yaml_does(path):
    plain = re.sub(r"\b(\d+)e(\d+)\b", r"\1.0e+\2", path.read_text())  # the only exponents that YAML 1.1 knows
    assert typed(read_yaml(path), [True], {}) == yaml.safe_load(plain)


SCALARS = st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.booleans() | st.text("ab1 ,:.-#'é")
TREES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text("ab,: ", min_size=1), inner))


@given(tree=TREES, flow=st.booleans())
def test_whatever_a_program_dumps_is_read_back(tmp_path_factory, tree, flow):
    path = tmp_path_factory.getbasetemp() / "dumped.yaml"
    path.write_text(yaml.safe_dump({"value": tree}, default_flow_style=flow))
    assert typed(read_yaml(path), [True], {}) == {"value": tree}
