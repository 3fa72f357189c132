"""Self-contained HTML pages. Everything that goes into one is escaped."""

import base64
import functools
import hashlib
import math
import re
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

# Named here so that an edit to them reruns the jobs that use them.
TEMPLATES = {
    "base": "base.html",
    "analysis": "analysis.html",
    "dag_check": "dag_check.html",
    "notebook": "notebook.html",
    "plan": "plan.html",
}
SCRIPT = Path(__file__).with_name("tables.js")


def probability(value: float) -> str:
    """Never 0 or 1 by rounding.

    >>> probability(0.9999), probability(0.5), probability(1.0)
    ('>0.99', '0.50', '>0.99')
    """
    return ">0.99" if value > 0.995 else "<0.01" if value < 0.005 else f"{value:.2f}"


def amount(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def fixed(value: float | None, decimals: int = 2) -> str:
    """With a true minus sign, and a dash for what is missing."""
    return "–" if value is None or not math.isfinite(value) else f"{value:z,.{decimals}f}".replace("-", "−")


def estimate(value: float | None, lower: float | None, upper: float | None) -> str:
    """With its interval, to the digits that the interval warrants.

    >>> estimate(0.81234, 0.7, 0.93), estimate(-1520.4, -1700.1, -1340.7)
    ('0.81 (0.70 to 0.93)', '−1,520 (−1,700 to −1,341)')
    >>> estimate(3e-9, 2e-9, 4.1e-9)
    '3.0e−09 (2.0e−09 to 4.1e−09)'
    """
    if value is None or lower is None or upper is None or not math.isfinite(value + upper - lower):
        return "–"
    size = max(abs(value), abs(lower), abs(upper)) or 1.0
    decimals = 1 - math.floor(math.log10(max(upper - lower, 1e-5 * size)))
    if 1e-3 <= size < 1e7:
        texts = [fixed(each, max(decimals, 0)) for each in (value, lower, upper)]
    else:
        digits = max(decimals + math.floor(math.log10(size)), 1)
        texts = [f"{each:.{digits}e}".replace("-", "−") for each in (value, lower, upper)]
    return "{} ({} to {})".format(*texts)


def unbroken(text: str) -> Markup:
    """Text as HTML in which no line ends inside an edge or a p-value.

    >>> unbroken("<b>")
    Markup('&lt;b&gt;')
    """
    return Markup(re.sub(r" (→|–|=|&lt;) ", r'<span class="whole">&nbsp;\1&nbsp;</span>', str(escape(text))))


def setting(value: Any) -> str:
    """As it would be written in a config."""
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=10**6)[1:-2]


@functools.cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"probability": probability, "amount": amount, "fixed": fixed, "setting": setting}
    environment.filters["unbroken"] = unbroken
    # A page's policy lets this one script run, by its hash, and nothing else.
    script = SCRIPT.read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    environment.globals |= {"estimate": estimate, "script": script, "script_hash": digest}
    return environment


def page(template: str, **values: Any) -> str:
    return _environment().get_template(TEMPLATES[template]).render(**values)
