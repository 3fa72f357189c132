"""Graphs and knowledge, in and out of other tools' formats."""

import json
import shutil
import subprocess
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from causalrates import posterior
from causalrates.cli import main
from causalrates.errors import InputError
from causalrates.graphs.consensus import compare
from causalrates.graphs.dags import as_dag, variables_of
from causalrates.reading.graphs import read_graph
from causalrates.reports.graph_files import graph_files
from causalrates.tasks.contents import GRAPH_FILES
from causalrates.tasks.known_graph import known_dag, matched_graph
from oracles import ROOT, frame_of

CASES = ROOT / "tests" / "cases" / "graphs"
CHAIN = {"ab", "bc", "cd"}


def pairs_of(names, matrix):
    return {names[a] + names[b] for a, b in np.argwhere(matrix)}


@pytest.fixture
def here(tmp_path, monkeypatch, rng):
    """With a -> b -> c -> d, observed in chain.csv and also intervened on in targets.csv."""
    monkeypatch.chdir(tmp_path)
    weights = np.diag([0.8, 0.7, -0.6], k=1)
    frame_of(rng, weights, [(300, {})])[list("abcd")].to_csv("chain.csv", index=False)
    frame_of(rng, weights, [(300, {}), (300, {0: 3.0})]).to_csv("targets.csv", index=False)


def saved(text, name="graph.txt"):
    Path(name).write_text(text)
    return Path(name)


def analysed(*options, data=("chain.csv",)):
    arguments = ["analyse", *data, *map(str, options), "--model", "textbook", "--samples", "100", "--out", "out"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    return result.stderr if result.exit_code else json.loads(Path("out/summary.json").read_text())


def scores(summary):
    return {kind: len(found) for kind, found in summary["comparison"].items() if found}


def test_a_reversed_matrix_of_end_marks_scores_as_reversed(here):
    data = ("targets.csv", "--target-column", "target")
    assert scores(analysed("--truth", CASES / "signed_reversed.csv", data=data)) == {"reversed": 3}
    assert scores(analysed("--truth", CASES / "chain.dot", data=data)) == {"correct": 3}
    assert pairs_of(*read_graph(Path("out/pdag.dagitty"))) == CHAIN


def test_an_unclear_direction_is_neither_right_nor_wrong_nor_exported(here):
    assert scores(analysed("--truth", CASES / "chain.txt")) == {"undirected": 3}
    assert pairs_of(*read_graph(Path("out/pdag.graphml"))) == CHAIN | {"ba", "cb", "dc"}
    assert nx.is_directed_acyclic_graph(nx.read_graphml("out/graph.graphml"))
    for chance, kind in ((0.501, "undirected"), (0.89, "undirected"), (0.91, "reversed")):
        assert compare(np.array([[0, 1 - chance], [chance, 0]]), [("a", "b")], "ab")[kind]


def test_misspelt_and_isolated_nodes(here):
    assert "'bb', which is no column of the data. Did you mean 'b'?" in analysed("--truth", CASES / "typo.csv")
    summary = analysed("--truth", CASES / "isolated.csv")
    assert scores(summary) == {"undirected": 2, "false": 1} and "The graph has no edge at d." in summary["notes"]


FORMS = [
    (CASES / "chain.dot").read_text(),
    (CASES / "chain.dagitty").read_text(),
    "dag { a->b->c; d <- c }",
    "a -> b\nb -> c\nc --> d\n",
    'strict digraph "G" { // a comment\n rankdir=LR; node [shape=box]; /* a -> d */ a:e -> b [label=<<i>x</i>>, w=-.5]'
    "\n subgraph cluster_0 { label=x; c -> b [dir=back] } c -> {d}; a -> d [style=invis] }",
    "digraph { 0 [label=a]; 1 [label=b]; 2 [label=c]; 3 [label=d]; 1 -> 2; 2 -> 3;\n"  # causal-learn
    "1 -> 0 [dir=both, arrowtail=normal, arrowhead=none]; }",
    "Graph Nodes:\na;b;c;d\n\nGraph Edges:\n1. a --> b dd nl\n2. c <-- b\n3. c --> d\n\nGraph Attributes:\nBIC: 1\n",
    "a,b,c,d\n0,-1,0,0\n1,0,-1,0\n0,1,0,-1\n0,0,1,0\n",  # causal-learn
    "a,b,c,d\n0,2,0,0\n3,0,2,0\n0,3,0,2\n0,0,3,0\n",  # Tetrad's export for pcalg
    "a,b,c,d\n0,-1,0,0\n0,0,1,0\n0,0,0,-0.6\n0,0,0,0\n",  # weights
    '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n"3" "c" "d"\n',  # R's write.table
    '"","from","to"\n"1","a","b"\n"2","b","c"\n"3","c","d"\n',
    "source;target;weight\nA;b;0,8\nb;c;1\nc;d;-2\na;d;0,0\n",
    "cause,effect\nd,\na,b\nb,c\nc,d\n",
    '[1] "[a][b|a][c|b][d|c]"\n',
    'Creator "igraph"\ngraph [ directed 1 node [ id 0 name "a" ] node [ id 1 name "b" ] node [ id 2 name "c" ]\n'
    'node [ id 3 name "d" ] edge [ source 0 target 1 ] edge [ source 1 target 2 ] edge [ source 2 target 3 ] ]',
    # A path through a latent node is an edge.
    "Graph Nodes:\na;b;c;d;(L1)\n\nGraph Edges:\n1. a --> L1\n2. L1 --> b\n3. b --> c\n4. c --> d\n",
    "dag { aa [latent] a -> aa -> b -> c -> d }",
    "cause,effect\na,(aa)\n(aa),b\nb,c\nc,d\n",
    "[a][U|a][b|U][c|b][d|c]",
]


@pytest.mark.parametrize("text", FORMS, ids=range(len(FORMS)))
def test_other_tools_forms_of_the_chain(tmp_path, text):
    assert pairs_of("abcd", known_dag(saved(text, tmp_path / "graph.txt"), "abcd")) == CHAIN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,c\n0,0.7,0\n0.3,0,1\n0,0,0\n", "If they are probabilities"),
        ("a,b,c\n1,1,0\n0,1,1\n0,0,1\n", "a is its own cause"),
        ("cause,effect,probability\na,b,0.9\n", "holds probabilities"),
        ("from,to,strength,direction\na,b,1,0.5\nb,a,1,0.5\n", "holds probabilities"),
        ("from,to,weight\na,b,1\nb,c,2\nTotal,,3\n", "is no edge"),
        ("a,b,c\n0,inf,0\n0,0,1\n0,0,0\n", "a -> b is infinite"),
        ("from,to\na,b,c\n", "more cells than the header"),
        ("a,b\nb,c\n", "the header cause,effect"),
        ("from,to\nx,y\n", "lacks a, b, c"),
        ("[a][b|a]", "lacks c"),
        ("Graph Nodes:\na;b;c\n\nGraph Edges:\n1. a o-> b\n", "has a circle"),
        ("Graph Nodes:\na;b;c\n\nGraph Edges:\n1. a --> bb\n", "Unknown variable 'bb'"),
        ("digraph {\n a -> b\n b -> }", "Line 3 of"),
        ("digraph { a -> b", "a closing brace"),
        ("<graphml><graph>", "cannot be read as GraphML"),
        ("graph { a -- b; c }", "between a and b has no direction"),
        ("dag { a -> b -> c -> a }", "cycle through a, b, c"),
        ("dag { a <-> b -> c }", "hidden common cause of a, b"),
        ("dag { S [selected] a -> S <- b c }", "common effect that is held fixed of a, b"),
    ],
)
def test_what_is_no_dag_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        known_dag(saved(text, tmp_path / "graph.txt"), "abc")


def test_columns_that_are_not_analysed(here):
    def matched(names, **settings):
        return pairs_of(names, matched_graph(CASES / "chain.dot", names, {"files": ["chain.csv"], **settings}).matrix)

    assert matched("acd", ignore=["b"]) == matched("acd", columns=list("acd")) == {"ac", "cd"}
    assert matched("acd", adjust=["numeric(b)"]) == {"cd"}
    found = matched_graph(saved("dag { U -> {a b}; c -> d }"), "abcd")
    assert pairs_of("abcd", found.matrix) == {"cd"} and "U is a hidden common cause of a, b" in found.notes[-1]


def test_an_edge_list_in_a_workbook_and_a_matrix_with_its_headings(here):
    pd.DataFrame(map(list, CHAIN), columns=["Cause", "Effect"]).to_excel("graph.xlsx", index=False)
    assert pairs_of(*read_graph(Path("graph.xlsx"))) == CHAIN
    assert pairs_of(*read_graph(saved(",source,target\nsource,0,0\ntarget,1,0\n"))) == {"targetsource"}


AWKWARD = ["p44/42", "<b>", "=A1", 'say "x|y"', "α é", "end\\", "(x)", "node", "a;b,c", "50%25", "a -> b", "k:", "#1"]


@given(data=st.data())
def test_every_export_is_read_back(tmp_path_factory, data):
    names = data.draw(st.lists(st.sampled_from(AWKWARD), min_size=2, max_size=6, unique=True))
    size = len(names)
    shares = np.array(data.draw(st.lists(st.sampled_from([0, 0.6, 1 - 1e-5]), min_size=size**2, max_size=size**2)))
    forward = np.triu(shares.reshape(size, size), 1)
    dag = forward > 0
    files = graph_files(names, dag, forward + (dag * (1 - forward)).T)
    assert tuple(files) == GRAPH_FILES and "E-" not in files["graph.gml"]
    for name, text in files.items():
        found = matched_graph(saved(text, tmp_path_factory.getbasetemp() / name), names).matrix
        assert np.array_equal(found, dag | (forward == 0.6).T if name.startswith("pdag") else dag), name


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_no_arrow_where_the_direction_is_unclear():
    forward = np.diag([0.6] + [1.0] * (len(AWKWARD) - 2), k=1)
    text = graph_files(AWKWARD, forward > 0, forward + 0.4 * (forward == 0.6).T)["pdag.dot"]
    drawn = json.loads(subprocess.run(["dot", "-Tjson"], input=text, capture_output=True, text=True).stdout)
    assert [step["text"] for node in drawn["objects"] for step in node["_ldraw_"] if "text" in step] == AWKWARD
    assert ["_hdraw_" in edge for edge in drawn["edges"]] == [False] + [True] * (len(AWKWARD) - 2)


def test_python_takes_a_dag_in_any_notation(here):
    pairs, matrix = [("a", "b"), ("b", "c")], np.diag([True, True, False], k=1)
    labelled = pd.DataFrame(matrix, list("abcd"), list("abcd"))
    forms = [pairs, set(pairs), np.array(pairs), nx.DiGraph(pairs), nx.DiGraph(pairs).edges, matrix * 0.5]
    forms += [pd.DataFrame(pairs, columns=["from", "to"]), labelled.loc[list("dbca"), list("cadb")].astype(int)]
    for form in forms:
        assert np.array_equal(as_dag(form, "abcd"), matrix)
    assert variables_of(pairs, nx.DiGraph([("d", "a")]), "[e][a|e]", labelled) == tuple("abcde")
    result = posterior(pd.read_csv("chain.csv"), model="textbook")
    assert len(set(result.log_probabilities([*forms, "[a][b|a][c|b][d]"]))) == 1
    for form, cause in (
        (result.edges, "If they are probabilities"),
        (nx.Graph(pairs), "joined both ways"),
        (nx.DiGraph([("a", "bb")]), "Unknown variable 'bb'"),
        (labelled.iloc[:3, :3], "no row and column for d"),
        (labelled.reset_index(drop=True), "as its index and its columns"),
        (np.zeros((3, 3)), "each of 4 variables"),
        (["ab"], r"not a \(cause, effect\) pair"),
    ):
        with pytest.raises(InputError, match=cause):
            as_dag(form, "abcd")
