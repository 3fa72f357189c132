"""How each kind of result is plotted, and how a notebook shows it. `display.Displayed` leads here."""

import base64
from collections.abc import Sequence
from functools import singledispatch

import pandas as pd

from causalrates.analysis import wording
from causalrates.analysis.links import summary_graph
from causalrates.analysis.result import Analysis
from causalrates.errors import InputError, suggestion
from causalrates.figures.analysis import Figures, analysis_figures, posterior_figures
from causalrates.figures.drawing import Drawing
from causalrates.inference.result import Posterior
from causalrates.reports.pages import page

MOST_ROWS = 30


@singledispatch
def figures_of(result: object) -> Figures:
    raise NotImplementedError(type(result))


figures_of.register(Posterior, posterior_figures)
figures_of.register(Analysis, analysis_figures)


def plot(result: object, kind: str | None) -> Drawing:
    figures = figures_of(result)
    if kind is not None and kind not in figures:
        raise InputError(f"This result has no figure {kind!r}. {suggestion(kind, figures)}")
    return figures[kind or next(iter(figures))]()


def _cell(sentences: Sequence[str], paragraphs: Sequence[str], drawing: Drawing | None, table: pd.DataFrame) -> str:
    image = drawing and base64.b64encode(drawing.svg.encode()).decode()
    rows = (
        table.to_html(index=False, max_rows=MOST_ROWS, float_format="{:.3g}".format, na_rep="–") if len(table) else ""
    )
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
