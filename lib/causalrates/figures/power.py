"""A plan's power against cost."""

import io

from causalrates.figures.style import GUIDE, band, panels, points, styled
from causalrates.planning.result import Plan


def power_plot(plan: Plan) -> bytes:
    """As SVG."""
    svg, curve = io.BytesIO(), plan.curve
    with styled({"font.size": 10}):
        figure, (axes,) = panels(1, height=3.3, width=6.4)
        band(axes, curve["cost"], curve["lower"], curve["upper"], 0, 0.25)
        axes.plot(curve["cost"], curve["power"], label="This mix, with 95% band")
        points(axes, plan.cost, plan.power.estimate, 0, label="The plan", markersize=11, markerfacecolor="C0")
        for series, other in enumerate(plan.alternatives.itertuples(), start=1):
            if other.cost <= 4 * plan.cost:
                points(axes, other.cost, other.power, series, label=other.design.capitalize(), markersize=6)
        if plan.goal.power is not None:
            axes.axhline(plan.goal.power, **GUIDE, label="The goal")
        axes.set(xlabel="Cost", ylabel="Power", xlim=(0, None), ylim=(0, 1.03))
        axes.legend(loc="lower right")
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()
