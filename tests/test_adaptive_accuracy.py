"""How often the default model is right: on published experiments, and on seeds that it was not tuned on."""

import networkx as nx
import numpy as np
import pytest

from causalrates import posterior
from causalrates.graphs.accuracy import shd, sure_edges
from causalrates.models.worlds import WORLDS, RandomGraph, simulate
from causalrates.reading.datasets import load_dataset
from causalrates.tasks.known_graph import matched_graph
from oracles import PUBLISHED

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
published = pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the published measurements are not here")


def scored(spec, truth):
    result = posterior(load_dataset(spec, lambda variables: None))
    known = matched_graph(truth, result.names, spec)[0]
    print(shd(result.edges, known), sure_edges(result.edges, known), result.effective_rows)
    return shd(result.edges, known), *sure_edges(result.edges, known)


@published
def test_sachs():
    targets = dict(zip("3456789", ["akt", "PKC", "PIP2", "mek", "PIP3", "PKC", "PKA"], strict=True))
    files = [
        {"path": str(path), "targets": targets.get(path.name[0], "")} for path in sorted(PUBLISHED.glob("sachs/csv/*"))
    ]
    names = {"praf": "raf", "pmek": "mek", "plcg": "plc", "p44/42": "erk", "pakts473": "akt", "pjnk": "jnk"}
    truth = PUBLISHED / "sachs" / "sachs.2005.ground.truth.graph.txt"
    errors, _, wrong = scored({"files": files, "log": True, "rename": names}, truth)
    assert errors <= 15 and wrong <= 1


@published
@pytest.mark.slow
def test_light_tunnel():
    paths = sorted(PUBLISHED.glob("light_tunnel/uniform_*.csv"))
    files = [{"path": str(path), "targets": path.stem.split("_")[1].replace("reference", "")} for path in paths]
    spec = {"files": files, "ignore": ["timestamp", "counter", "flag", "v_board", "v_reg"]}
    errors, sure, wrong = scored(spec, PUBLISHED / "light_tunnel" / "adjacency_lt_standard.csv")
    assert errors <= 22 and sure >= 18 and wrong <= 1


@pytest.mark.slow
@pytest.mark.parametrize("world", ["ideal", "precise", "far", "shift", "large-batch"])
def test_intervals_cover_given_the_order(world):
    covered = []
    for seed in range(30):
        frame, weights = simulate(
            WORLDS[world], np.random.default_rng([11, seed]), graph=RandomGraph(10), targets=5, rows=2000
        )
        order = nx.topological_sort(nx.DiGraph(weights != 0))
        effects = posterior(frame, "target", "condition", tiers=[[name] for name in order]).effects()
        true = np.linalg.inv(np.eye(10) - weights)[~np.eye(10, dtype=bool)]
        covered += list(((effects["lower"] <= true) & (true <= effects["upper"]))[abs(true) > 1e-12])
    print(world, f"{np.mean(covered):.3f} of {len(covered)}")
    assert np.mean(covered) >= 0.92
