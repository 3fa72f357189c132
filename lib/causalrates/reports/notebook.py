"""How each kind of result is plotted, and how a notebook shows it. `display.Displayed` leads here."""

import base64
from collections.abc import Sequence
from functools import singledispatch

import pandas as pd

from causalrates.analysis import wording
from causalrates.analysis.links import summary_graph
from causalrates.analysis.result import Analysis
from causalrates.confidence.dag_check import DagCheck
from causalrates.confidence.guarantees import Statements
from causalrates.confidence.result import ConfidenceSet
from causalrates.errors import InputError, suggestion
from causalrates.figures.analysis import Figures, analysis_figures, posterior_figures
from causalrates.figures.confidence import certain_graph, checked_graph, sparsest_class
from causalrates.figures.drawing import Drawing
from causalrates.figures.power import power_plot
from causalrates.inference.result import Posterior
from causalrates.planning.result import Plan
from causalrates.reports.pages import amount, page
from causalrates.reports.plan import plan_findings

MOST_ROWS, MOST_CLASSES = 30, 10


@singledispatch
def figures_of(result: object) -> Figures:
    raise NotImplementedError(type(result))


figures_of.register(Posterior, posterior_figures)
figures_of.register(Analysis, analysis_figures)
figures_of.register(ConfidenceSet, lambda kept: {"graph": lambda: sparsest_class(kept)})
figures_of.register(Statements, lambda found: {"graph": lambda: certain_graph(found)})
figures_of.register(DagCheck, lambda found: {"graph": lambda: checked_graph(found)})
figures_of.register(Plan, lambda plan: {"power": lambda: power_plot(plan)})


def plot(result: object, kind: str | None) -> Drawing:
    figures = figures_of(result)
    if kind is not None and kind not in figures:
        raise InputError(f"This result has no figure {kind!r}. {suggestion(kind, figures)}")
    return figures[kind or next(iter(figures))]()


def _cell(sentences: Sequence[str], paragraphs: Sequence[str], drawing: Drawing | None, table: pd.DataFrame) -> str:
    image = drawing and base64.b64encode(drawing.svg.encode()).decode()
    rows = table.to_html(index=False, max_rows=MOST_ROWS, float_format=amount, na_rep="–") if len(table) else ""
    return page("notebook", sentences=sentences, paragraphs=paragraphs, drawing=drawing, image=image, table=rows)


@singledispatch
def as_html(result: object) -> str:
    raise NotImplementedError(type(result))


@as_html.register
def _posterior(result: Posterior) -> str:
    links = summary_graph(result)[1]
    rows = [(str(link), link.certainty, link.joined, link.probability) for link in links]
    table = pd.DataFrame(rows, columns=["link", "certainty", "joined", "this way"])
    drawing = plot(result, "graph") if links else None
    return _cell(wording.headline(result, links), wording.cautions(result), drawing, table)


@as_html.register
def _analysis(found: Analysis) -> str:
    columns = ["cause", "effect", "certainty", "probability", "reverse", "coefficient", "lower", "upper", "r_squared"]
    findings, drawing = found.findings, plot(found, "graph") if found.links else None
    return _cell(findings, repr(found).splitlines()[len(findings) :], drawing, found.table[columns])


@as_html.register
def _confidence_set(kept: ConfidenceSet) -> str:
    # The first classes, since finding the minimal ones can take long.
    return _cell([], [repr(kept)], plot(kept, None) if len(kept) else None, kept.first_classes(MOST_CLASSES))


@as_html.register
def _statements(found: Statements) -> str:
    return _cell([], [repr(found)], plot(found, None) if len(found.certain) else None, found.certain.iloc[:, :3])


@as_html.register
def _dag_check(found: DagCheck) -> str:
    return _cell([], [found.text, *found.notes], plot(found, None), found.coefficients)


@as_html.register
def _plan(plan: Plan) -> str:
    labels = [f"do({target})" if isinstance(target, str) and target else "observe" for target in plan.table["target"]]
    return _cell(plan_findings(plan, labels), [], plot(plan, None) if len(plan.curve) > 1 else None, plan.table)
