"""The figures of a posterior and of an analysis, by name. Each is drawn only when it is called."""

from collections.abc import Callable

from causalrates import defaults
from causalrates.analysis.coefficients import coefficient_table
from causalrates.analysis.links import summary_graph
from causalrates.analysis.result import Analysis
from causalrates.analysis.targets import targets_of
from causalrates.figures.diagnostics import quantile_plots, residual_plots
from causalrates.figures.drawing import Drawing
from causalrates.figures.graph import graph_drawing
from causalrates.figures.heat_maps import edge_map, response_map
from causalrates.figures.intervals import forest_plot
from causalrates.inference.result import Posterior

Figures = dict[str, Callable[[], Drawing]]


def posterior_figures(result: Posterior) -> Figures:
    graph, links = summary_graph(result)

    def summary() -> Drawing:
        coefficients = coefficient_table(
            result.statistics, result.draws(defaults.SAMPLES), graph, links, defaults.LEVEL
        )
        return graph_drawing(result.names, links, coefficients["standardised"], targets_of(result, graph))

    return {"graph": summary, "edges": lambda: edge_map(result.edges, graph)}


def analysis_figures(found: Analysis) -> Figures:
    """Those for which the analysis has something to show."""
    names, standardised = found.posterior.names, found.coefficients["standardised"]
    figures: Figures = {
        "graph": lambda: graph_drawing(names, found.links, standardised, found.interventions),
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
