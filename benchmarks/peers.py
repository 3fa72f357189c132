"""The other tools, each timed on the input that causalrates had. Runs in the peers' environment."""

import json
import sys
import time

import numpy as np

from harness import best_time


def two_variables(rows: str) -> float:
    """Per replicate: draw the rows, and score the three structures with sumu."""
    import sumu
    from sumu.scorer import BGe

    rng, none, other = np.random.default_rng(0), np.array([], np.int32), np.array([[1], [0]], np.int32)

    def loop() -> None:
        for _ in range(1000):
            table = rng.standard_normal((int(rows), 2))
            table[:, 0] += 0.8 * table[:, 1]
            score = BGe(sumu.Data(table), -1)
            alone = [score.local(node, none) for node in (0, 1)]
            logs = np.array([score.local(0, other[0]) + alone[1], alone[0] + score.local(1, other[1]), sum(alone)])
            logs -= np.logaddexp.reduce(logs)

    return best_time(loop, 3) / 1000


def edges(scores_file: str) -> tuple[float, list[list[float]]]:
    """sumu.aps alone, on scores that it is handed, and the edge probabilities that it implies."""
    import sumu

    scores = np.load(scores_file)
    start = time.perf_counter()
    weights = sumu.aps(scores)
    seconds, d = time.perf_counter() - start, len(scores)
    chances = np.exp(weights - np.logaddexp.reduce(weights, axis=1)[:, None])
    columns = np.arange(scores.shape[1])
    found = [[chances[b, columns >> (a - (a > b)) & 1 == 1].sum() * (a != b) for b in range(d)] for a in range(d)]
    return seconds, found


def best_dag(table_file: str) -> float:
    from causallearn.search.ScoreBased.ExactSearch import bic_exact_search

    return best_time(lambda: bic_exact_search(np.load(table_file)), 0)


def all_scores(table_file: str, dags_file: str) -> tuple[float, float]:
    """gies scores every DAG through its cache: from its adjacency matrices, and from ready-made parent sets."""
    from gies.scores.gauss_int_l0_pen import GaussIntL0Pen
    from gies.utils import pa

    table = np.load(table_file)
    sets = [{node for node in range(table.shape[1]) if mask >> node & 1} for mask in range(1 << table.shape[1])]
    dags = [[sets[mask] for mask in dag] for dag in np.load(dags_file).tolist()]

    def score_all() -> list[float]:
        score = GaussIntL0Pen([table], [[]])
        return [sum(score.local_score(node, parents) for node, parents in enumerate(dag)) for dag in dags]

    def score_matrices() -> list[float]:
        score = GaussIntL0Pen([table], [[]])
        return [sum(score.local_score(node, pa(node, graph)) for node in range(len(graph))) for graph in graphs]

    graphs = np.load(dags_file)[:, None, :] >> np.arange(table.shape[1])[:, None] & 1
    return best_time(score_matrices, 3), best_time(score_all, 3)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
