"""Meek's rules at any size."""

import numpy as np

from causalrates.graphs.enumeration import all_classes, all_dags
from causalrates.graphs.equivalence import class_members, essential_graph
from causalrates.graphs.orientation import Pattern
from causalrates.graphs.packing import from_parent_masks


def test_directing_a_nodes_lines_gives_what_the_members_that_agree_there_share(rng):
    dags, classes = all_dags(5), all_classes(5)
    followed = 0
    for index in rng.choice(len(dags), 400):
        dag, node = from_parent_masks(dags[index]), int(rng.integers(5))
        members = from_parent_masks(dags[classes.of_dag == classes.of_dag[index]])
        pattern = Pattern.of(members.any(axis=0))
        followed += len(pattern.direct([line if dag[line] else line[::-1] for line in pattern.lines_at([node])]))
        agreeing = members[(members[:, :, node] == dag[:, node]).all(axis=1)]
        assert np.array_equal(pattern.matrix(), agreeing.any(axis=0))
    assert followed


def test_a_chain_of_500_is_directed_from_one_target():
    chain = np.eye(500, k=1, dtype=bool)
    assert np.array_equal(essential_graph(chain), chain | chain.T)
    assert np.array_equal(next(class_members(chain | chain.T)), chain)
    graph = essential_graph(chain, np.arange(500)[None] == 100)
    assert np.array_equal(graph, chain | (chain.T & (np.arange(500) < 99)))
