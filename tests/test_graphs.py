import itertools
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracles
from causalrates import InputError
from causalrates.graphs.consensus import compare, summary_dag
from causalrates.graphs.dags import ancestry, model_string, parse_dag
from causalrates.graphs.enumeration import all_classes, all_dags, count_dags
from causalrates.graphs.equivalence import class_members, essential_graph, separated_by
from causalrates.graphs.inclusion import minimal_members
from causalrates.graphs.knowledge import Knowledge
from causalrates.graphs.packing import from_parent_masks, packed, parent_masks, unpacked
from causalrates.graphs.strings import model_strings


@pytest.mark.parametrize(
    ("d", "dags", "classes"), [(3, 25, 11), (4, 543, 185), (5, 29_281, 8782), (6, 3_781_503, 1_067_825)]
)
def test_known_counts(d, dags, classes):
    assert len(np.unique(all_dags(d) @ 64 ** np.arange(d))) == dags
    assert count_dags(d) == pytest.approx(math.log(dags))
    assert len(all_classes(d).sizes) == classes


def test_the_listed_dags_are_the_acyclic_graphs():
    assert set(map(tuple, all_dags(5).tolist())) == set(map(tuple, oracles.masks(oracles.dags(5)).tolist()))


def independences(graph, targets):
    """Every d-separation, with each intervention as one more parent of its targets."""
    d, network = len(graph), nx.DiGraph(graph)
    network.add_edges_from(
        (d + index, node) for index, mask in enumerate(targets) for node in range(d) if mask >> node & 1
    )
    found = set()
    for a, b in itertools.combinations(range(d + len(targets)), 2):
        others = set(range(d, d + len(targets))) - {b}
        for size in range(d * (a < d)):
            for given_set in itertools.combinations(set(range(d)) - {a, b}, size):
                if nx.is_d_separator(network, a, b, set(given_set) | others):
                    found.add((a, b, given_set))
    return frozenset(found)


@pytest.mark.parametrize("targets", [(), (0b0001,), (0b0011, 0b0100)])
def test_classes_and_inclusion_follow_d_separation(targets):
    targeted = np.array([[mask >> node & 1 for node in range(4)] for mask in (0, *targets)], bool)
    dags, classes = all_dags(4), all_classes(4, targeted)
    graphs = from_parent_masks(dags)
    models = [independences(graph, targets) for graph in graphs]
    assert len(set(zip(models, classes.of_dag, strict=True))) == len(set(models)) == len(classes.sizes)
    for index, dag in enumerate(graphs):
        same = classes.of_dag == classes.of_dag[index]
        drawn = essential_graph(dag, targeted)
        assert np.array_equal(drawn, graphs[same].any(axis=0))
        assert sorted(oracles.masks(np.array(list(class_members(drawn)))).tolist()) == sorted(dags[same].tolist())
    split = separated_by(targeted)
    for small, large in itertools.product(range(0, len(dags), 3), range(len(dags))):
        contains = len(minimal_members(graphs[[small, large]], split)) == 1
        assert contains == (models[large] <= models[small])


def test_knowledge_directs_what_follows_from_it(rng):
    dags, classes = all_dags(5), all_classes(5)
    for index in rng.choice(len(dags), 300):
        graph = from_parent_masks(dags[index])
        known = graph & (rng.random((5, 5)) < 0.25)
        members = from_parent_masks(dags[classes.of_dag == classes.of_dag[index]])
        expected = members[(members | ~known).all(axis=(1, 2))].any(axis=0)
        assert np.array_equal(essential_graph(graph, None, known), expected)


@given(
    st.lists(st.text("ab[]|:\\ /<$é", min_size=1).map(str.strip).filter(bool), min_size=3, max_size=3, unique=True),
    st.integers(0, 24),
)
def test_model_strings_are_unambiguous(names, index):
    dag = oracles.dags(3)[index]
    assert np.array_equal(parse_dag(model_string(dag, names), names), dag)


@given(st.integers(2, 130), st.integers(0, 100))
def test_packed_dags_of_any_size_keep_every_edge(d, seed):
    graphs, names = np.triu(np.random.default_rng(seed).random((3, d, d)) < 0.1, 1), [f"v{node}" for node in range(d)]
    assert np.array_equal(unpacked(packed(graphs)), graphs)
    assert list(model_strings(packed(graphs), tuple(names))) == [oracles.written(graph, names) for graph in graphs]


def test_a_mask_refuses_more_variables_than_it_holds():
    assert parent_masks(np.eye(63, k=-62, dtype=bool))[0] == 2**62
    with pytest.raises(OverflowError):
        parent_masks(np.eye(64, k=-63, dtype=bool))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[a|b][b|a]", "cycle"),
        ("[a]", "leaves out b"),
        ("[a][b|z]", "'z'"),
        ("[a][a][b]", "twice"),
        ("a->b", "not a model string"),
    ],
)
def test_bad_model_strings(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_dag(text, ["a", "b"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"required": [("a", "b")], "forbidden": [("a", "b")]}, "a -> b is also forbidden"),
        ({"required": [("a", "b"), ("b", "c"), ("c", "a")]}, "cycle through a, b, c"),
        ({"required": [("b", "a")], "tiers": [["a"], ["b"]]}, "b -> a runs from a later tier"),
        ({"tiers": [["a"], ["b", "a"]]}, "a stands in two tiers"),
        ({"forbidden": [("a", "z")]}, "'z'"),
        ({"forbidden": ("a", "b")}, "not a .cause, effect. pair"),
    ],
)
def test_contradictory_knowledge_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        Knowledge.of(["a", "b", "c"], **options)


def test_the_summary_is_acyclic_where_the_likely_edges_are_not():
    edges = np.array([[0, 0.7, 0.35], [0.3, 0, 0.68], [0.62, 0.3, 0]])
    graph = summary_dag(edges, np.zeros((3, 3), bool), "abc")
    assert np.argwhere(graph).tolist() == [[0, 1], [0, 2], [1, 2]] and not ancestry(graph).diagonal().any()


def test_scoring_against_a_known_graph():
    edges, truth = np.zeros((5, 5)), np.eye(5, k=1, dtype=bool)
    edges[0, 1] = edges[2, 1] = edges[0, 4] = 0.9
    edges[2, 3] = edges[3, 2] = 0.5
    assert compare(edges, truth, "abcde") == {
        "correct": ["a -> b"],
        "reversed": ["c -> b"],
        "undirected": ["c -- d"],
        "false": ["a -> e"],
        "missed": ["d -> e"],
    }
