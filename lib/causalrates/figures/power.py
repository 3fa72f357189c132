"""A plan's power against cost."""

from functools import partial

from causalrates.figures.axes import Sample, Scale, add_key, x_axis, y_axis
from causalrates.figures.drawing import BLUE, GREY, VERMILION, WHITE, Drawing, Mark, Shape, dot, line, rectangle
from causalrates.planning.result import Plan

WIDTH, HEIGHT = 620, 300
BAND, GREEN = "#c5dfee", "#009E73"


def _marker(series: int, x: float, y: float) -> list[Mark]:
    """The plan is a disc, and the others are hollow, so that one shows through another."""
    if series == 0:
        return [dot(x, y, WHITE, 14), dot(x, y, BLUE, 11)]
    if series == 1:
        return [Shape(rectangle(x - 4, y - 4, 8, 8), VERMILION, width=1.6)]
    return [Shape(line((x - 6, y), (x, y - 6), (x + 6, y), (x, y + 6)) + "Z", GREEN, width=1.6)]


def _sample(series: int, x: float, y: float) -> list[Mark]:
    return _marker(series, x + 22, y)


def _mix_sample(x: float, y: float) -> list[Mark]:
    return [Shape(rectangle(x, y - 5, 30, 10), fill=BAND), Shape(line((x, y), (x + 30, y)), BLUE, width=1.6)]


def power_plot(plan: Plan) -> Drawing:
    curve, designs = plan.curve, [(0, "The plan", plan.cost, plan.power.estimate)]
    for series, other in enumerate(plan.alternatives.itertuples(), start=1):
        if other.cost <= 4 * plan.cost:
            designs.append((series, other.design.capitalize(), other.cost, other.power))
    dearest = max([*curve["cost"], *(cost for _, _, cost, _ in designs)]) or 1.0
    x, y = Scale(0, 1.04 * dearest, 56, WIDTH - 24), Scale(0, 1.03, HEIGHT - 40, 8)
    drawing = Drawing("Power against cost", WIDTH, HEIGHT, [*x_axis(x, y.start, "Cost"), *y_axis(y, x.start, "Power")])
    key: list[tuple[Sample, str]] = []
    if len(curve) > 1:
        lower, middle, upper = (
            list(zip(x(curve["cost"]), y(curve[name]), strict=True)) for name in ("lower", "power", "upper")
        )
        drawing.add(Shape(line(*lower, *upper[::-1]) + "Z", fill=BAND), Shape(line(*middle), BLUE, width=1.6))
        key.append((_mix_sample, "This mix, with 95% band"))
    if plan.goal.power is not None:
        drawing.add(Shape(line((x.start, y(plan.goal.power)), (x.end, y(plan.goal.power))), GREY, dashed=True))
        key.append((lambda left, at: [Shape(line((left, at), (left + 30, at)), GREY, dashed=True)], "The goal"))
    for series, label, cost, power in designs:
        drawing.add(*_marker(series, x(cost), y(power)))
        key.append((partial(_sample, series), label))
    add_key(drawing, key, x.start)
    return drawing.captioned("Power against cost, along the plan's mix of experiments.")
