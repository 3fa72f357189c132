"""The page, tables, figures and graph files that show an analysis."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from causalrates.analysis.result import Analysis
from causalrates.analysis.sensitivity import FACTOR, is_recomputed
from causalrates.analysis.targets import Target
from causalrates.figures.analysis import analysis_figures
from causalrates.reports.fit import fit_tables
from causalrates.reports.graph_files import graph_files
from causalrates.reports.pages import page
from causalrates.reports.summary import analysis_summary
from causalrates.storage.provenance import as_json
from causalrates.storage.spreadsheets import as_csv

MOST_LINKS, MOST_ROWS = 2000, 500  # in a table of the page; the CSV files are whole


def _tables(found: Analysis) -> dict[str, pd.DataFrame]:
    result, ordered = found.posterior, ~np.eye(len(found.graph), dtype=bool)
    pairs = found.effects[["cause", "effect"]].assign(probability=result.edges.to_numpy()[ordered])
    if result.engine == "sampler":
        pairs["standard_error"] = result.standard_errors.to_numpy()[ordered]
    targets = pd.DataFrame(map(vars, found.interventions), columns=[field.name for field in fields(Target)])
    return {
        "links.csv": found.table,
        "edges.csv": pairs,
        "effects.csv": found.effects,
        "targets.csv": targets.rename(columns={"name": "target"}),
        "responses.csv": found.responses,
        "dags.csv": found.dags,
        **fit_tables(found.fit),
    }


def _responses_shown(responses: pd.DataFrame) -> pd.DataFrame:
    """The discoveries and the disagreements: the latter first, and then the largest."""
    kept = responses[responses["responds"] | (responses["disagreement"] != "")]
    keys = kept.assign(agrees=kept["disagreement"] == "", size=-kept["standardised"].abs())
    return keys.sort_values(["agrees", "size"], kind="stable")


def _effects_shown(effects: pd.DataFrame) -> pd.DataFrame:
    likely = effects[effects["ancestor_probability"].round(6) > 0.5]
    return likely.sort_values("ancestor_probability", key=lambda column: -column.round(2), kind="stable")


def analysis_files(found: Analysis, record: Mapping[str, Any]) -> dict[str, str]:
    """The contents of each file, by its name. `record` holds the settings and the provenance."""
    names, edges = found.posterior.names, found.posterior.edges.to_numpy()
    summary = analysis_summary(found, record["settings"]) | dict(record)
    figures = {name: draw() for name, draw in analysis_figures(found).items()}
    report = page(
        "analysis",
        summary=summary,
        figures=figures,
        responses=_responses_shown(found.responses),
        effects=_effects_shown(found.effects),
        level=found.level,
        prior={"factor": FACTOR, "exact": is_recomputed(found.posterior), "odds": found.posterior.prior.edge_odds},
        most_links=MOST_LINKS,
        most_rows=MOST_ROWS,
    )
    return {
        "report.html": report,
        "summary.json": as_json(summary),
        **graph_files(names, found.graph, edges),
        **{name: as_csv(table) for name, table in _tables(found).items()},
        **{f"figures/{name}.svg": drawing.svg for name, drawing in figures.items()},
    }
