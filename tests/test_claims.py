"""The verdicts are those that the manual publishes, and the rules behind them can fail."""

import dataclasses
import io
import runpy

import pandas as pd
import pytest

from causalrates.papers.claims import exponent_shapes, paper_a, windows
from causalrates.papers.claims.pages import checks_page
from causalrates.papers.claims.table import claims_table, direct_checks, statements, tabulate
from causalrates.papers.claims.verdicts import Check, agrees, at_least, at_most, near, worst
from causalrates.storage.spreadsheets import as_csv
from oracles import ROOT
from paper_studies import paper_studies
from projects import PAIR, run

PUBLISHED = pd.read_csv(ROOT / "docs" / "claims.csv", index_col="id", keep_default_na=False)
TENTH = windows.Window("tenth", 0.1, "", "")


def test_the_page_has_the_published_verdicts():
    page = (ROOT / "docs" / "papers.md").read_text(encoding="utf-8")
    assert runpy.run_path(ROOT / "tools" / "papers_page.py")["page"]() == page
    assert all(f"| {window.name} |" in page for window in windows.WINDOWS)
    assert checks_page(PUBLISHED).count("\n## ") == len(statements()) + 1


def test_each_statement_has_checks_and_each_check_a_window():
    published = PUBLISHED.drop_duplicates("claim").set_index("claim")
    columns = ["origin", "source", "claim_statement", "claim_finding"]
    assert {key: tuple(row) for key, row in published[columns].iterrows()} == statements()
    assert PUBLISHED.index.is_unique and set(PUBLISHED["window"]) == {window.name for window in windows.WINDOWS}
    assert ((published["claim_finding"] == "") == (published["claim_verdict"] == "reproduced")).all()


def test_checks_that_need_no_study_keep_their_verdicts():
    verdicts = {check.id: check.verdict for check in direct_checks(seed=1)}
    assert verdicts == PUBLISHED.loc[list(verdicts), "verdict"].to_dict()


def test_a_small_run_contradicts_no_verdict():
    table = claims_table(paper_studies(0.1), seed=1).set_index("id")
    decided = table.loc[table["verdict"] != "inconclusive", "verdict"]
    assert list(table.index) == list(PUBLISHED.index)
    assert decided.to_dict() == PUBLISHED.loc[decided.index, "verdict"].to_dict()
    assert len(decided) > 0.8 * len(table)  # or the comparison would say little


@pytest.mark.slow
def test_the_default_run_gives_the_published_table():
    table = pd.read_csv(io.StringIO(as_csv(claims_table(paper_studies(1), seed=1))), index_col="id")
    for column in ("verdict", "claim_verdict"):
        assert table[column].to_dict() == PUBLISHED[column].to_dict()
    assert table["observed"].to_numpy() == pytest.approx(PUBLISHED["observed"].to_numpy(), rel=1e-4, abs=1e-4)


@pytest.mark.slow
def test_no_verdict_rests_on_the_seed():
    table = claims_table(paper_studies(1, seed=2), seed=2).set_index("id")
    assert table["claim_verdict"].to_dict() == PUBLISHED["claim_verdict"].to_dict()


def test_an_exponent_that_is_wrong_by_a_thousandth_turns_the_verdict(monkeypatch):
    study, true_exponent = run(PAIR | {"sample_sizes": [10**4, 10**6]}), paper_a.exponent

    def verdict(results):
        return next(paper_a.exponent_checks("test", results)).verdict

    assert verdict(study) == "reproduced"
    assert verdict(dataclasses.replace(study, tables={"rates": study.rates.assign(std_error=0.01)})) == "inconclusive"
    monkeypatch.setattr(paper_a, "exponent", lambda *arguments: 1.001 * true_exponent(*arguments))
    assert verdict(study) == "not_reproduced"


def test_quoted_values_that_some_parameters_give_would_pass(monkeypatch):
    monkeypatch.setattr(exponent_shapes, "QUOTED", {0.1: 0.54, 0.5: 0.31, 0.9: 0.06})
    assert exponent_shapes._quoted().verdict == "reproduced"


@pytest.mark.parametrize(
    ("corrected", "printed", "verdict"),
    [
        (1, 2, "corrected"),
        (1, 1, "reproduced"),
        (2, 2, "not_reproduced"),
        (1.09, 2, "inconclusive"),
        (1, 1.09, "inconclusive"),
    ],
)
def test_verdicts_with_a_printed_form(corrected, printed, verdict):
    assert Check("", "", "", near(1, corrected, TENTH, 0.01), near(1, printed, TENTH, 0.01)).verdict == verdict


def test_seven_standard_errors_fail_inside_any_window():
    assert agrees(-0.5056, -0.5, TENTH, 0.0008).fails and agrees(-0.502, -0.5, TENTH, 0.0008).holds


def test_the_worst_point_speaks_for_all():
    assert worst(at_least(value, 0.5, error=0.01) for value in (0.9, 0.6, 0.7)).observed == 0.6
    assert worst(at_most(value, 0.5, error=0.01) for value in (0.1, 0.3, 0.2)).observed == 0.3
    assert worst([agrees(0.56, 0.5, TENTH, 0.02), agrees(0.51, 0.5, TENTH, 0.001)]).fails


def test_only_a_printed_statement_can_be_corrected():
    with pytest.raises(ValueError, match="no paper prints"):
        tabulate([Check("B-corollary-6.1", "", "", near(1, 1, TENTH), near(1, 2, TENTH))])
