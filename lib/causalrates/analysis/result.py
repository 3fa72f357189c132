"""`analyse`: everything that `causalrates analyse` finds, as one value."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalrates import defaults
from causalrates.analysis.fit import Fit, check_fit
from causalrates.analysis.links import Link, links_of
from causalrates.analysis.wording import cautions, headline
from causalrates.graphs.consensus import compare, summary_dag
from causalrates.graphs.dags import Dag
from causalrates.graphs.packing import packed, unpacked
from causalrates.graphs.strings import model_strings
from causalrates.inference.effects import effect_table
from causalrates.inference.result import Posterior

MOST_RANKED = 100  # DAGs


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """The result of `analyse`. Reports and files only show it.

    Attributes:
        posterior: with the probability of every edge.
        findings, notes: the headline and the cautions, in words.
        graph: the summary DAG, as a boolean matrix whose row is the cause.
        links: its edges, surest first.
        effects: total effects, as from `Posterior.effects`.
        dags: up to 100 probable DAGs, with their `probability`.
        fit: the test of fit, and the confidence set.
        comparison: the edges that are correct, reversed, undirected, false and missed, given a known graph.
    """

    posterior: Posterior
    level: float
    findings: list[str]
    notes: list[str]
    graph: Dag
    links: list[Link]
    effects: pd.DataFrame
    dags: pd.DataFrame
    fit: Fit
    comparison: dict[str, list[str]] | None

    def __repr__(self) -> str:
        lines = [*self.findings, self.fit.text, *self.notes]
        if self.comparison:
            counts = ", ".join(f"{len(found)} {kind}" for kind, found in self.comparison.items())
            lines.append(f"Against the known graph: {counts}.")
        return "\n".join(lines)


def _likely_dags(result: Posterior, drawn: np.ndarray) -> tuple[np.ndarray, pd.DataFrame]:
    """The most probable DAG and the most probable of those drawn, with their exact probabilities."""
    dags = unpacked(np.unique(packed(np.concatenate([result.best_graph[None], drawn])), axis=0))
    logs = result.log_probabilities(list(dags))
    is_other = (dags != result.best_graph).any(axis=(1, 2))
    order = np.lexsort((is_other, -logs.round(6)))[:MOST_RANKED]
    table = pd.DataFrame({"dag": model_strings(packed(dags[order]), result.names), "probability": np.exp(logs[order])})
    return dags[order], table


def analyse(
    result: Posterior,
    level: float = defaults.LEVEL,
    samples: int = defaults.SAMPLES,
    seed: int = defaults.SEED,
    truth: np.ndarray | None = None,
) -> Analysis:
    """All that `causalrates analyse` reports: the findings, effects, probable DAGs and the test of fit.

    Args:
        result: from `posterior`.
        level: of the confidence set and the credible intervals.
        samples, seed: of the posterior draws.
        truth: a known graph to score against, as a boolean matrix whose row is the cause.

    Returns:
        An `Analysis`, which prints as its findings. docs/methods.md gives the methods and their sources.

    >>> from causalrates import posterior
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 200))
    >>> found = analyse(posterior(pd.DataFrame({"a": a, "b": b, "c": a + b + noise})))
    >>> [(link.cause, link.effect) for link in found.links], found.fit.status
    ([('a', 'c'), ('b', 'c')], 'retained')
    """
    edges, models = result.edges.to_numpy(), result.draws(samples, seed)
    likely, dags = _likely_dags(result, unpacked(result.packed_draws(samples, seed)))
    graph = summary_dag(edges, result.best_graph, result.names)
    links = links_of(result, graph)
    return Analysis(
        posterior=result,
        level=level,
        findings=headline(result, links),
        notes=cautions(result),
        graph=graph,
        links=links,
        effects=effect_table(models, result.ancestors.to_numpy(), level),
        dags=dags,
        fit=check_fit(result, likely, dags["probability"].sum(), level),
        comparison=None if truth is None else compare(edges, truth, result.names),
    )
