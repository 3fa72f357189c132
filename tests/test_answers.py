"""Small tables whose truth is known, through the command."""

import json
import re

import pandas as pd
import pytest
from click.testing import CliRunner

from causalrates.cli import main
from oracles import ROOT


@pytest.fixture
def run(tmp_path):
    def analysed(name, *options):
        table = min((ROOT / "tests").rglob(f"{name}.csv"))
        result = CliRunner().invoke(main, ["analyse", str(table), *options, "--out", str(tmp_path)])
        if result.exit_code:
            return result.stderr, None
        summary = json.loads((tmp_path / "summary.json").read_text())
        page = re.sub("</?span[^>]*>", "", (tmp_path / "report.html").read_text()).replace("&nbsp;", " ")
        assert all(sentence in result.stdout and sentence in page for sentence in summary["findings"])
        assert "&lt;span" not in page
        return result.stdout, summary

    return analysed


def pairs(summary, *certainties):
    chosen = [link for link in summary["edges"] if not certainties or link["certainty"] in certainties]
    return {"".join(sorted([link["cause"], link["effect"]])) for link in chosen}


@pytest.mark.parametrize(("name", "chain"), [("precise_chain", "x0x1 x1x2"), ("strong", "ab bc cd de")])
def test_a_chain_with_little_noise_gains_no_edge(run, name, chain):
    output, summary = run(name)
    assert pairs(summary) == pairs(summary, "sure link") == set(chain.split())
    assert "hidden common cause" in output and "direction open" in output


def test_a_batch_far_away_joins_nothing(run):
    output, summary = run("batch", "--condition-column", "batch")
    assert not summary["edges"] and "no sure link" in output and "almost nothing" not in output


def test_a_shift_is_reported_as_one_and_turns_no_edge(run, tmp_path):
    output, summary = run("shift", "--target-column", "target")
    assert "sure direction: x1 → x2." in output and "Shifted, and still following the parents: x2" in output
    (target,) = summary["interventions"]
    assert target["kind"] == pd.read_csv(tmp_path / "targets.csv")["kind"].item() == "shift" and target["hard"] < 0.05


def test_twenty_rows_of_noise_tell_almost_nothing(run):
    output, summary = run("noise18")
    assert not pairs(summary, "sure edge", "sure link") and not summary["next_targets"]
    assert "no sure link" in summary["findings"][0] and "tell almost nothing" in output


def test_sentinels_are_named_and_the_chain_is_found(run):
    output, summary = run("sentinel")
    assert pairs(summary) == {"ab", "bc", "cd"} and "-999" in output


def test_random_walks_are_refused(run):
    message, summary = run("walks")
    assert summary is None and "rows depend on each other" in message


def test_a_curve_is_the_finding(run, tmp_path):
    output, summary = run("curved")
    assert "curved relation" in summary["findings"][0] and "follow the square of x" in summary["findings"][1]
    assert summary["curves"] == [{"variable": "x", "followers": ["y", "w"]}] and "wy" not in pairs(summary)
    assert summary["fit"]["status"] == "rejected" and "passes the test" not in output
    assert ">x (sd)<" in (tmp_path / "figures" / "residuals.svg").read_text()


def test_a_row_of_level_counts_is_no_data_and_two_values_are_named(run):
    output, summary = run("binary")
    assert summary["rows"] == 200 and "Two-valued columns: x, y, z" in output


def test_a_few_probable_dags_do_not_reject_the_model(run):
    output, summary = run("weak_edges")
    assert "reject the model" not in output and summary["fit"]["status"] != "rejected"
