"""Residual plots, and normal quantile plots of the same residuals."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import ndtri

from causalrates.analysis.residuals import FITTED, ROW, Residuals, Trend
from causalrates.figures.axes import SMALL, Sample, Scale, add_key, x_axis, y_axis
from causalrates.figures.drawing import BLUE, GREY, INK, VERMILION, Dots, Drawing, Mark, Shape, Text, line, shortened

COLUMNS, WIDTH, HEIGHT = 3, 224, 196  # of a panel; three make the seven inches of a journal's page
MOST_DOTS, MOST_QUANTILES = 400, 120


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: -(-len(rows) // most) or 1]


def _trend(x: Scale, y: Scale, trend: Trend, colour: str) -> list[Mark]:
    xs, lowers, uppers = x(trend.x), y(trend.means - 2 * trend.errors), y(trend.means + 2 * trend.errors)
    bars = "".join(line((at, lower), (at, upper)) for at, lower, upper in zip(xs, lowers, uppers, strict=True))
    return [Shape(bars, colour), Shape(line(*zip(xs, y(trend.means), strict=True)), colour, width=1.6)]


def _scales(left: float, top: float, xs: np.ndarray, ys: np.ndarray) -> tuple[Scale, Scale]:
    return Scale.around(xs, left + 50, left + WIDTH - 12), Scale.around(ys, top + HEIGHT - 44, top + 36)


def _scatter(found: Residuals, left: float, top: float) -> list[Mark]:
    extremes = [found.residuals.argmin(), found.residuals.argmax(), found.x.argmin(), found.x.argmax()]
    x, y = _scales(left, top, found.x, np.append(found.residuals, 0))
    against = {FITTED: "Fitted value (sd)", ROW: "Row, by condition"}.get(found.against)
    marks = x_axis(x, y.start, against or f"{shortened(found.against, 22)} (sd)") + y_axis(y, x.start, "Residual (sd)")
    marks.append(Shape(line((x.start, y(0)), (x.end, y(0))), GREY, width=0.7))
    trends: list[Mark] = []
    for chosen, colour, dark in ((~found.marked, BLUE, INK), (found.marked, VERMILION, "#8a3500")):
        if len(rows := np.flatnonzero(chosen)):
            most = max(MOST_DOTS * len(rows) // len(chosen), MOST_DOTS // 4)
            drawn = np.union1d(_thinned(rows, most), np.intersect1d(extremes, rows))
            marks.append(Dots(x(found.x[drawn]), y(found.residuals[drawn]), colour, 3, 0.45))
            trends += _trend(x, y, Trend.of(found.x[rows], found.residuals[rows]), dark) * (found.against != ROW)
    if found.fault:
        where = f" in {shortened(found.condition, 20)}" if found.condition else ""
        marks.append(Text(x.start, top + 26, found.fault.capitalize() + where, size=SMALL, colour=VERMILION))
    return marks + trends


def _quantiles(found: Residuals, left: float, top: float) -> list[Mark]:
    ordered = np.sort(found.residuals)
    normal = ndtri((np.arange(len(ordered)) + 0.5) / len(ordered))
    # Evenly along the line, so that the tails keep all their points.
    drawn = np.unique(np.searchsorted(normal, np.linspace(normal[0], normal[-1], MOST_QUANTILES)))
    x, y = _scales(left, top - 10, normal, np.append(ordered, normal))
    diagonal = Shape(line((x(normal[0]), y(normal[0])), (x(normal[-1]), y(normal[-1]))), GREY)
    axes = x_axis(x, y.start, "Normal quantile") + y_axis(y, x.start, "Residual (sd)")
    return [*axes, diagonal, Dots(x(normal[drawn]), y(ordered[drawn]), BLUE)]


def _panels(title: str, plots: Sequence[Residuals], draw: Callable[[Residuals, float, float], list[Mark]]) -> Drawing:
    drawing = Drawing(title, WIDTH * min(len(plots), COLUMNS), HEIGHT * -(-len(plots) // COLUMNS))
    for index, found in enumerate(plots):
        left, top = WIDTH * (index % COLUMNS), HEIGHT * (index // COLUMNS)
        drawing.add(Text(left + 50, top + 12, shortened(found.variable, 20), bold=True, tip=found.variable))
        drawing.add(*draw(found, left, top))
    return drawing


def residual_plots(plots: Sequence[Residuals]) -> Drawing:
    drawing = _panels("Residuals", plots, _scatter)
    key: list[tuple[Sample, str]] = [
        (lambda x, y: [Shape(line((x + 8, y), (x + 30, y)), INK, width=1.6)], "Mean, ± 2 standard errors")
    ]
    if any(found.condition for found in plots):
        key.append((lambda x, y: [Dots(x + np.array([18, 26]), np.full(2, y), VERMILION, 4)], "The condition named"))
    add_key(drawing, key)
    return drawing.captioned(
        "Residuals under the most probable DAG, centred within conditions. If the model holds, each mean stays near 0 "
        "and the band is evenly wide. Faults come first, and then the variables whose mean strays most.",
        "The dots are a sample of the rows." * any(len(found.x) > MOST_DOTS for found in plots),
    )


def quantile_plots(plots: Sequence[Residuals]) -> Drawing:
    distinct = list({found.variable: found for found in plots}.values())
    caption = "The same residuals against normal quantiles. Points far from the line are heavy tails or wild rows."
    return _panels("Normal quantile plots", distinct, _quantiles).captioned(caption)
