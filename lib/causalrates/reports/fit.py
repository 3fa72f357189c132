"""The test of fit and the statements, for summary.json, the tables, fit.html and statements.html."""

import math
from dataclasses import asdict
from typing import Any

import pandas as pd

from causalrates.analysis.fit import Fit

MOST_CLASSES = 10_000  # written to confidence_set.csv
MOST_SPARSEST = 10  # DAGs in summary.json


def fit_summary(fit: Fit) -> dict[str, Any]:
    summary: dict[str, Any] = {
        "status": fit.status,
        "text": fit.text,
        "best_p_value": fit.best_p_value,
        "model": fit.model,
        "means": fit.means,
        "faults": [asdict(fault) for fault in fit.faults],
        "notes": fit.notes,
        "exhaustive": fit.exhaustive,
        "minimal_classes": [],
    }
    if (kept := fit.retained) is None:
        return summary
    return summary | {
        "tested": kept.tested,
        "retained": len(kept),
        "retained_classes": len(kept.sizes),
        "shared_edges": kept.shared_edges,
        "shared_ancestors": kept.shared_ancestors,
        "minimal_classes": kept.minimal_classes[["cpdag", "dag", "members", "df", "p_value"]].to_dict("records"),
    }


def statements_summary(fit: Fit) -> dict[str, Any]:
    """`features` are those that the sparsest retained DAGs all have, surest first; statements.csv has the rest."""
    summary = {"available": fit.statements is not None, "text": fit.stated}
    if (found := fit.statements) is None or found.fewest_edges is None:
        return summary
    features = found.given(found.fewest_edges).sort_values("unless_edges", ascending=False, kind="stable")
    joined = found.adjacencies[found.adjacencies["adjusted_p_value"] < 1 - found.level]
    return summary | {
        "level": found.level,
        "fewest_edges": found.fewest_edges,
        "features": [
            row | {"unless_edges": None if math.isinf(row["unless_edges"]) else int(row["unless_edges"])}
            for row in features.to_dict("records")
        ],
        "adjacencies": joined.to_dict("records"),
        "sparsest": found.sparsest.head(MOST_SPARSEST).to_dict("records"),
    }


def fit_tables(fit: Fit) -> dict[str, pd.DataFrame]:
    """By the names of their files. What is not available has its header alone."""
    classes = pd.DataFrame(columns=["dag", "statistic", "df", "p_value", "edges", "class", "members"])
    features = pd.DataFrame(columns=["cause", "effect", "kind", "certain", "unless_edges"])
    pairs = pd.DataFrame(columns=["a", "b", "p_value", "adjusted_p_value"])
    return {
        "confidence_set.csv": classes if fit.retained is None else fit.retained.first_classes(MOST_CLASSES),
        "statements.csv": features if fit.statements is None else fit.statements.table,
        "adjacencies.csv": pairs if fit.statements is None else fit.statements.adjacencies,
    }
