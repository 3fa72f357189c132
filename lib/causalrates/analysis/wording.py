"""What an analysis found, as data and in plain words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from causalrates.confidence.result import ConfidenceSet
from causalrates.confidence.sets import confidence_set
from causalrates.confidence.strings import model_strings
from causalrates.errors import InputError, listed
from causalrates.graphs.dags import Dag
from causalrates.graphs.enumeration import MOST_VARIABLES
from causalrates.graphs.equivalence import settling_targets
from causalrates.inference.fitting import Posterior

SURE = 0.9  # the share of a pair's probability at which its direction counts as settled
MOST_TESTED = 100


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def likely_dags(result: Posterior, graphs: np.ndarray) -> tuple[list[Dag], pd.DataFrame]:
    """The most probable DAG and the most probable of those drawn, with their exact probabilities."""
    masks = np.unique(np.vstack([result.best_parents, (1 << np.arange(len(result.names))) @ graphs]), axis=0)
    dags = [tuple(dag) for dag in masks.tolist()]
    logs = result.log_probabilities(dags)
    order = np.lexsort((np.any(masks != result.best_parents, axis=1), -logs.round(6)))[:MOST_TESTED]
    table = pd.DataFrame({"dag": model_strings(masks[order], result.names), "probability": np.exp(logs[order])})
    return [dags[index] for index in order], table


def links(result: Posterior, graph: np.ndarray) -> list[dict[str, Any]]:
    """The summary graph's edges, surest first. One whose direction is open lists the targets that would settle it."""
    edges, names = result.edges.to_numpy(), result.names
    settling = settling_targets(result.best_parents, result.statistics.targets, result.knowledge.fixed_directions)
    found = []
    for cause, effect in np.argwhere(graph).tolist():
        forward, backward = float(edges[cause, effect]), float(edges[effect, cause])
        pair, directed = (min(cause, effect), max(cause, effect)), forward >= SURE * (forward + backward)
        link = {"cause": names[cause], "effect": names[effect], "probability": forward, "reverse": backward}
        link["directed"] = directed
        if not directed:
            link["needs_intervention"] = pair in settling
            link["settled_by"] = [names[node] for node in settling.get(pair, pair)]
        found.append(link)
    return sorted(
        found, key=lambda link: (-round(link["probability"] + link["reverse"], 6), link["cause"], link["effect"])
    )


@dataclass(frozen=True)
class Fit:
    status: str  # "retained", "best_rejected", "rejected" or "untested"
    text: str
    best_p_value: float | None = None
    retained: ConfidenceSet | None = None


def check_fit(result: Posterior, likely: list[Dag], mass: float, level: float, knowledge: dict[str, Any]) -> Fit:
    exhaustive, options = len(result.names) <= MOST_VARIABLES, {"means": result.means, **knowledge}
    try:
        best = confidence_set(result.statistics, level, dags=[result.best_parents], **options)
        retained = confidence_set(result.statistics, level, dags=None if exhaustive else likely, **options)
    except InputError as error:
        return Fit("untested", f"The fit of the model could not be tested. {error}")
    assert best.rejected is not None
    p_value = float((best.table if len(best) else best.rejected)["p_value"].iloc[0])
    written = f"p = {p_value:.2g}" if p_value > 1e-300 else "p < 1e-300"
    tested = (
        f"{retained.tested:,} DAGs"
        if exhaustive
        else f"{count(retained.tested, 'most probable DAG')} found, which hold {mass:.2g} of the posterior"
    )
    if not len(retained):
        return Fit(
            "rejected",
            f"The data reject the model. Every one of the {tested}{'' if exhaustive else ','} fails the test of fit "
            f"(the most probable has {written}). The probabilities here compare DAGs that all fit badly, so they "
            "overstate what is known. Look for hidden causes, curved relations, noise that differs between "
            "conditions, or interventions that act beyond their targets.",
            p_value,
            retained,
        )
    kept = f"The {100 * level:g}% confidence set keeps {len(retained):,} of the {tested}."
    if len(best):
        return Fit("retained", f"The most probable DAG passes the test of fit ({written}). {kept}", p_value, retained)
    text = f"The most probable DAG fails the test of fit ({written}), so the probabilities may overstate what is known."
    return Fit("best_rejected", f"{text} {kept}", p_value, retained)


def headline(result: Posterior, found: list[dict[str, Any]]) -> list[str]:
    data, directed = result.statistics, sum(link["directed"] for link in found)
    opening = f"{count(data.rows, 'row')} of {len(data.names)} variables in {count(len(data.labels), 'condition')}"
    if not found:
        return [f"{opening} support no edge: every pair is more likely apart than joined."]
    sentences = [
        f"{opening} support {count(len(found), 'edge')}: "
        f"{directed} with a clear direction, and {len(found) - directed} without."
    ]
    if strong := [f"{link['cause']} → {link['effect']}" for link in found if link["probability"] >= 0.95]:
        sentences.append(f"With a probability of at least 0.95: {listed(strong)}.")
    return sentences


def cautions(result: Posterior) -> list[str]:
    data, notes = result.statistics, list(result.notes)
    if always := [name for node, name in enumerate(data.names) if all(mask >> node & 1 for mask in data.targets)]:
        notes.append(f"Set in every row, so that edges into them show only the prior: {listed(always)}.")
    if len(data.labels) > 1 and not any(data.targets):
        notes.append("No targets were given, so every condition is taken as observational.")
    if result.means == "per-condition" and result.log_bayes_factor is not None:
        notes.append(
            f"Each condition has its own means: the conditions shift more than their targets explain "
            f"(log Bayes factor {result.log_bayes_factor:,.0f})."
        )
    return notes
