"""The figures of a posterior and of an analysis, by name. Each is drawn only when it is called."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from causalrates import defaults
from causalrates.analysis.coefficients import coefficient_table
from causalrates.analysis.links import Link, summary_graph
from causalrates.analysis.result import Analysis
from causalrates.analysis.targets import Target, targets_of
from causalrates.errors import count, listed
from causalrates.figures.diagnostics import quantile_plots, residual_plots
from causalrates.figures.drawing import Drawing
from causalrates.figures.graph import DRAWN_OF_MANY, MOST_DRAWN, Meanings, Stroke, graph_drawing
from causalrates.figures.heat_maps import edge_map, response_map
from causalrates.figures.intervals import forest_plot
from causalrates.inference.result import Posterior

Figures = dict[str, Callable[[], Drawing]]
MOST_WITH_UNSURE = 15  # links; with more, only the sure ones are drawn


def _chosen(weights: Mapping[Link, float]) -> tuple[list[Link], str]:
    """As many links as can be read, and a sentence on which they are."""
    links, sure = list(weights), [link for link in weights if link.is_sure]
    if len(links) <= MOST_WITH_UNSURE:
        return links, "Pairs that are more likely joined than not."
    if not sure:
        return links[:MOST_WITH_UNSURE], f"The {MOST_WITH_UNSURE} likeliest of {len(links)} links. None is sure."
    if len(sure) <= MOST_DRAWN:
        others = f", without the {len(links) - len(sure)} that are only more likely than not" * (len(links) > len(sure))
        return sure, f"The {count(len(sure), 'sure link')}{others}."
    strongest = sorted(sure, key=lambda link: -abs(weights[link]))[:DRAWN_OF_MANY]
    return strongest, f"Only the {DRAWN_OF_MANY} strongest of the {len(sure):,} sure links; the heat map has them all."


def _summary(
    names: Sequence[str], links: Sequence[Link], standardised: pd.Series, targets: Sequence[Target]
) -> Drawing:
    """`standardised` has each link's coefficient, which gives its sign."""
    weights = dict(zip(links, standardised.fillna(0), strict=True))
    shown, which = _chosen(weights)
    strokes = {(link.cause, link.effect): Stroke(weights[link], link.is_sure, not link.is_open) for link in shown}
    kinds: dict[str, str] = {target.name: target.kind for target in targets}
    meanings = Meanings("Sure edge", "Sure link, direction open", "Not sure")
    linked = {end for link in links for end in (link.cause, link.effect)}
    alone = [name for name in names if name not in linked]
    drawing = graph_drawing("The summary graph", strokes, kinds, meanings)
    return drawing.captioned(which, f"Without any link: {listed(alone)}." if alone else "")


def posterior_figures(result: Posterior) -> Figures:
    graph, links = summary_graph(result)

    def summary() -> Drawing:
        coefficients = coefficient_table(
            result.statistics, result.draws(defaults.SAMPLES), graph, links, defaults.LEVEL
        )
        return _summary(result.names, links, coefficients["standardised"], targets_of(result, graph))

    return {"graph": summary, "edges": lambda: edge_map(result.edges, graph)}


def analysis_figures(found: Analysis) -> Figures:
    """Those for which the analysis has something to show."""
    names, standardised = found.posterior.names, found.coefficients["standardised"]
    figures: Figures = {
        "graph": lambda: _summary(names, found.links, standardised, found.interventions),
        "edges": lambda: edge_map(found.posterior.edges, found.graph),
    }
    if standardised.notna().any():
        figures["coefficients"] = lambda: forest_plot(found.links, found.coefficients, found.level)
    if len(found.responses):
        figures["responses"] = lambda: response_map(found.responses, names, found.graph, found.level)
    if found.residuals:
        figures["residuals"] = lambda: residual_plots(found.residuals)
        figures["quantiles"] = lambda: quantile_plots(found.residuals)
    return figures
