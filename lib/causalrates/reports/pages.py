"""Self-contained HTML pages. Everything that goes into one is escaped."""

import math
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

# Named here so that an edit to them reruns the jobs that use them.
TEMPLATES = {"base": "base.html", "analysis": "analysis.html", "plan": "plan.html"}


def probability(value: float) -> str:
    """Never 0 or 1 by rounding.

    >>> probability(0.9999), probability(0.5), probability(1.0)
    ('>0.99', '0.50', '>0.99')
    """
    return ">0.99" if value > 0.995 else "<0.01" if value < 0.005 else f"{value:.2f}"


def amount(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def setting(value: Any) -> str:
    """As it would be written in a config."""
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=10**6)[1:-2]


def page(template: str, **values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"probability": probability, "amount": amount, "setting": setting}
    return environment.get_template(TEMPLATES[template]).render(**values)
