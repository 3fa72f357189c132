"""A score from outside the library runs through the exact engine, with no edit to the library."""

import numpy as np
import pytest

import oracles
from causalrates.data.reduction import dataset_of
from causalrates.data.tables import Selection
from causalrates.graphs.knowledge import Knowledge
from causalrates.graphs.packing import unpacked
from causalrates.inference.exact.engine import ExactPosterior
from causalrates.inference.protocol import GraphPrior
from causalrates.scores.prior import Prior
from causalrates.scores.protocol import LocalScore
from causalrates.scores.textbook import TextbookScore


class LaplaceScore(LocalScore):
    """Least squares with Laplace noise and Schwarz's penalty. It needs rows, and not only their moments."""

    def __init__(self, dataset):
        self.rows = np.vstack([block.values for block in dataset.blocks()])
        self.variables = self.rows.shape[1]

    def local(self, node, parents):
        design = np.column_stack([np.ones(len(self.rows)), self.rows[:, list(parents)]])
        residuals = self.rows[:, node] - design @ np.linalg.lstsq(design, self.rows[:, node])[0]
        return -len(design) * np.log(abs(residuals).mean()) - len(parents) / 2 * np.log(len(design))


@pytest.fixture
def dataset(rng):
    frame = oracles.frame_of(rng, oracles.random_weights(rng, 4), [(25, {}), (10, {1: 1.0})])
    return dataset_of(frame, Selection("target"))


def test_a_toy_score_matches_enumeration(dataset, rng):
    score, graphs = LaplaceScore(dataset), oracles.dags(4)
    found = ExactPosterior(score, GraphPrior(0.5, Knowledge.of("abcd", forbidden=[("a", "d")])))
    scores = {
        (node, mask): score.local(node, [other for other in range(4) if mask >> other & 1])
        for node in range(4)
        for mask in range(16)
        if not mask >> node & 1
    }
    graphs, chances, evidence = oracles.enumerate_posterior(scores, 4, ~graphs[:, 0, 3], 0.5)
    assert abs(unpacked(found.draw(4000, rng)).mean(axis=0) - found.edges).max() < 4 * 0.5 / np.sqrt(4000)
    assert abs(found.edges - np.tensordot(chances, graphs, 1)).max() < 1e-11
    assert np.exp(found.log_probabilities(graphs)) == pytest.approx(chances, abs=1e-11)
    assert found.log_evidence == pytest.approx(evidence, abs=1e-9)
    assert np.array_equal(found.best, graphs[chances.argmax()])


def test_the_textbook_table_holds_its_local_scores(dataset):
    score = TextbookScore(dataset.statistics.conditions, False, Prior().hyperparameters)
    assert abs(score.table() - LocalScore.table(score)).max() < 1e-11
