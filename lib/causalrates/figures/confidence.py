"""Graphs of what the tests of fit leave: statements, a confidence set, and the user's own DAG."""

import numpy as np

from causalrates.confidence.dag_check import DagCheck
from causalrates.confidence.guarantees import Statements
from causalrates.confidence.result import ConfidenceSet
from causalrates.data.statistics import Statistics
from causalrates.figures.drawing import Drawing
from causalrates.figures.graph import DRAWN_OF_MANY, MOST_DRAWN, Meanings, Stroke, graph_drawing
from causalrates.graphs.dags import edges_of, parse_dag, variables_in
from causalrates.graphs.equivalence import essential_graph
from causalrates.graphs.packing import unpacked


def _targets(data: Statistics) -> dict[str, str]:
    return {data.names[node]: "assumed" for node in np.flatnonzero(data.targets.any(axis=0))}


def certain_graph(found: Statements) -> Drawing:
    strokes = {}
    if len(found.certain):  # a retained DAG has all that is certain, and lends the rest a direction for the layout
        retained = found.sparsest["dag"].iloc[0]
        names, certain = variables_in(retained), set(found.certain[["kind", "cause", "effect"]].itertuples(index=False))
        for a, b in ((names[cause], names[effect]) for cause, effect in edges_of(parse_dag(retained, names))):
            if {("adjacent", a, b), ("adjacent", b, a)} & certain:
                strokes[a, b] = Stroke(arrow=("edge", a, b) in certain)
    drawing = graph_drawing("What is certain", strokes, {}, Meanings("Certain edge", "Certain link, direction open"))
    return drawing.captioned(f"All of this holds with {100 * found.level:g}% confidence. There may be more edges.")


def sparsest_class(kept: ConfidenceSet) -> Drawing:
    strokes, names = {}, kept.statistics.names
    if len(kept):
        dag = unpacked(kept.dags[:1])[0]
        pattern = essential_graph(dag, kept.statistics.targets)
        strokes = {(names[a], names[b]): Stroke(arrow=not pattern[b, a]) for a, b in edges_of(dag)}
    meanings = Meanings("Edge", "Either direction")
    return graph_drawing("The sparsest retained class", strokes, _targets(kept.statistics), meanings).captioned(
        "Of the retained classes with fewest edges, the one that fits best. None of its edges is guaranteed."
    )


def checked_graph(found: DagCheck) -> Drawing:
    table, is_large = found.coefficients.fillna({"standardised": 0}), len(found.coefficients) > MOST_DRAWN
    if is_large:
        table = table.sort_values("standardised", key=abs, ascending=False).head(DRAWN_OF_MANY)
    strokes = {(row.cause, row.effect): Stroke(row.standardised) for row in table.itertuples()}
    for fault in found.faults:
        if fault.kind == "missing edge" and fault.other is not None:
            strokes[fault.other, fault.variable] = Stroke(solid=False, arrow=False)
    meanings = Meanings("Your edge", dashed="Missing")
    return graph_drawing("The DAG that was tested", strokes, _targets(found.statistics), meanings).captioned(
        "Your DAG, with the signs of its coefficients and any edges that it is found to lack.",
        f"Only its {DRAWN_OF_MANY} strongest edges are drawn." * is_large,
    )
