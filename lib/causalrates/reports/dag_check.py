"""The page, figure and tables that show the test of a user's own DAG."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd

from causalrates.confidence.dag_check import DagCheck
from causalrates.figures.confidence import checked_graph
from causalrates.reports.pages import page
from causalrates.reports.records import records
from causalrates.storage.provenance import as_json
from causalrates.storage.spreadsheets import as_csv

MOST_SHOWN = {"additions": 10, "independences": 200, "coefficients": 1000}  # rows on the page and in summary.json


def dag_check_files(found: DagCheck, record: Mapping[str, Any]) -> dict[str, str]:
    """The contents of each file, by its name. `record` holds the settings and the provenance."""
    data = found.statistics
    tables: dict[str, pd.DataFrame] = {name: getattr(found, name) for name in MOST_SHOWN}
    summary = {
        **{key: getattr(found, key) for key in ("status", "text", "p_value", "joint_p_value", "statistic", "df")},
        **{key: getattr(found, key) for key in ("dag", "notes", "level", "model", "means")},
        "variables": data.names,
        "rows": data.rows,
        "conditions": [
            {"label": label, "targets": data.targets_of(index), "rows": int(data.moments[index].rows)}
            for index, label in enumerate(data.labels)
        ],
        "faults": [asdict(fault) for fault in found.faults],
        **{name: records(table.head(MOST_SHOWN[name])) for name, table in tables.items()},
        **record,
    }
    failing = int((found.independences["adjusted_p_value"] < 1 - found.level).sum())
    totals = {name: len(table) for name, table in tables.items()}
    graph = checked_graph(found)
    report = page("dag_check", summary=summary, figures={"graph": graph}, totals=totals, failing=failing)
    files = {"report.html": report, "summary.json": as_json(summary), "figures/graph.svg": graph.svg}
    return files | {f"{name}.csv": as_csv(table) for name, table in tables.items()}
