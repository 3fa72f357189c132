"""The page, tables and graph files that show an analysis."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from causalrates.analysis.fit import Fit
from causalrates.analysis.links import Link
from causalrates.analysis.result import Analysis
from causalrates.reports.graph_drawing import lay_out
from causalrates.reports.graph_files import graph_files
from causalrates.reports.pages import page
from causalrates.storage.provenance import as_json
from causalrates.storage.spreadsheets import as_csv

MOST_CLASSES = 10_000  # written to confidence_set.csv


def _fit_summary(fit: Fit) -> dict[str, Any]:
    summary: dict[str, Any] = {"status": fit.status, "text": fit.text, "best_p_value": fit.best_p_value}
    if fit.retained is None:
        return summary | {"minimal_classes": []}
    kept = fit.retained
    summary |= {"tested": kept.tested, "retained": len(kept), "retained_classes": len(kept.sizes)}
    summary |= {"shared_edges": kept.shared_edges, "shared_ancestors": kept.shared_ancestors}
    return summary | {
        "minimal_classes": kept.minimal_classes[["cpdag", "dag", "members", "p_value"]].to_dict("records")
    }


def _link_summary(link: Link) -> dict[str, Any]:
    open_only = ("needs_intervention", "settled_by")
    return {key: value for key, value in vars(link).items() if not (link.directed and key in open_only)}


def _summary(found: Analysis) -> dict[str, Any]:
    result, data = found.posterior, found.posterior.statistics
    return {
        "findings": found.findings,
        "notes": found.notes,
        "variables": data.names,
        "rows": data.rows,
        "conditions": [
            {"label": label, "targets": data.targets_of(index), "rows": int(data.moments[index].rows)}
            for index, label in enumerate(data.labels)
        ],
        "means": result.means,
        "log_bayes_factor": result.log_bayes_factor,
        "log_evidence": result.log_evidence,
        "best_dag": result.best_dag,
        "best_probability": float(found.dags["probability"].iloc[0]),
        "best_class": result.best_class,
        "edges": [_link_summary(link) for link in found.links],
        "fit": _fit_summary(found.fit),
        "comparison": found.comparison,
    }


def _tables(found: Analysis) -> dict[str, pd.DataFrame]:
    edges, retained = found.posterior.edges.to_numpy(), found.fit.retained
    pairs = found.effects[["cause", "effect"]].assign(probability=edges[~np.eye(len(edges), dtype=bool)])
    columns = ["dag", "statistic", "df", "p_value", "edges", "class", "members"]
    classes = pd.DataFrame(columns=columns) if retained is None else retained.first_classes(MOST_CLASSES)
    return {"edges.csv": pairs, "effects.csv": found.effects, "dags.csv": found.dags, "confidence_set.csv": classes}


def analysis_files(found: Analysis, record: Mapping[str, Any]) -> dict[str, str]:
    """The contents of each file, by its name. `record` holds the settings and the provenance."""
    names, edges = found.posterior.names, found.posterior.edges.to_numpy()
    summary = _summary(found) | dict(record)
    report = page(
        "analysis",
        summary=summary,
        drawing=lay_out(names, summary["edges"]) if found.links else None,
        alone=list(compress(names, ~(found.graph | found.graph.T).any(axis=0))),
        matrix=edges.tolist(),
        effects={(row.cause, row.effect): row for row in found.effects.itertuples()},
        percent=f"{100 * found.level:g}%",
    )
    files = {"report.html": report, "summary.json": as_json(summary)} | graph_files(names, found.graph, edges)
    return files | {name: as_csv(table) for name, table in _tables(found).items()}
