"""Tetrad's knowledge syntax, and knowledge about variables that are left out."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from causalrates import posterior
from causalrates.cli import main
from causalrates.errors import InputError
from causalrates.graphs.knowledge import Knowledge
from causalrates.reading.graphs import read_knowledge
from oracles import ROOT, frame_of

CASES = ROOT / "tests" / "cases" / "graphs"


@pytest.fixture
def ruled_out(tmp_path, rng):
    """The edges to which `analyse` gives no probability at all, and its notes; or else its message."""
    frame_of(rng, np.eye(4, k=1), [(30, {})])[list("abcd")].to_csv(tmp_path / "data.csv", index=False)

    def analyse(*options):
        arguments = ["analyse", tmp_path / "data.csv", *options, "--samples", 100, "--out", tmp_path / "out"]
        result = CliRunner().invoke(main, [*map(str, arguments), "--model", "textbook"], catch_exceptions=False)
        if result.exit_code:
            return result.stderr
        edges = pd.read_csv(tmp_path / "out/edges.csv").query("probability < 1e-12")
        return set(edges["cause"] + edges["effect"]), json.loads((tmp_path / "out/summary.json").read_text())["notes"]

    return analyse


@pytest.mark.parametrize(
    "options",
    [
        ["--knowledge", CASES / "tiers.txt", "--ignore", "d"],
        ["--knowledge", CASES / "tiers.txt", "--columns", "a,b,c"],
        ["--tier", "a", "--tier", "b,c,d", "--require", "c->d", "--ignore", "d"],
    ],
)
def test_knowledge_about_a_variable_that_is_left_out(ruled_out, options):
    edges, notes = ruled_out(*options)
    assert edges == {"ba", "ca"} and any("The knowledge about d is not used" in note for note in notes)


def test_a_misspelt_name_is_still_refused(ruled_out):
    assert "Unknown variable 'dd' in the tiers" in ruled_out("--tier", "a", "--tier", "dd", "--ignore", "d")
    assert "Line 5 of" in ruled_out("--knowledge", CASES / "tiers.txt", "--rename", "d=e")


def test_the_next_tier_only(ruled_out):
    assert ruled_out("--knowledge", CASES / "next_tier.txt")[0] == {"ba", "ca", "da", "db", "dc"}


@pytest.mark.parametrize(
    ("text", "forbidden", "required"),
    [
        ("addtemporal\n1- x1\n2 x2\n3 y", "x2>x1 y>x1 y>x2 x1>y", ""),
        ("addtemporal\n0*- x1\n0 x2\n2 y", "x1>x2 x2>x1 y>x1 y>x2 x1>y x2>y", ""),
        ("addtemporal\n1 x*\n2 y", "y>x1 y>x2", ""),
        ("forbiddirect\n* y\nrequiredirect\nx1 x2", "x1>y x2>y p_q>y", "x1>x2"),
        ("forbiddengroup\nx1 x2\ny\ny\np.q\nrequiredgroup\ny\nx1\tx2", "x1>y x2>y y>p_q", "y>x1 y>x2"),
        ("addtemporal\n1 x1\n2 x2\ntierstructure Place\n1 y\n2* x2 p%20q", "x2>x1 x2>y p_q>y x2>p_q p_q>x2", ""),
        ('/knowledge comma\naddtemporal\n1 p q, "x1"\n2 y\nrequiredirect\np q,y', "y>p_q y>x1", "p_q>y"),
        ('// a comment\nRequireDirect\n"p q"  Y', "", "p_q>y"),
    ],
)
def test_tetrads_syntax(tmp_path, text, forbidden, required):
    names = ["x1", "x2", "y", "p q"]
    (tmp_path / "knowledge.txt").write_text(text)
    pairs = Knowledge.of(names, **read_knowledge(tmp_path / "knowledge.txt", names)).as_pairs(names)
    found = {key: {">".join(pair).replace(" ", "_") for pair in each} for key, each in pairs.items()}
    assert found == {"forbidden": set(forbidden.split()), "required": set(required.split())}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("addtemporal\n1 z*", "matches no column"),
        ("addtemporal\nx1 x2", "Line 2 of"),
        ("forbiddirect\nx1 x2 x1", "one pair a line"),
        ("forbiddengroup\nx1", "lacks its second line"),
        ("/knowledge\n", "none of the sections"),
    ],
)
def test_bad_knowledge_is_named(tmp_path, text, cause):
    (tmp_path / "knowledge.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_knowledge(tmp_path / "knowledge.txt", ["x1", "x2"])


def test_python_passes_over_knowledge_about_other_columns(rng):
    frame = frame_of(rng, np.eye(3, k=1), [(30, {})])[list("abc")]
    edges = posterior(frame, ignore=["b"], tiers=[["c"], ["b"], ["a"]], model="textbook").edges
    assert edges.at["a", "c"] == 0 < edges.at["c", "a"]
