"""Gives a result its figures and its look in a notebook, while the mathematics imports no drawing."""

from importlib import import_module
from types import ModuleType
from typing import Any


def _shown() -> ModuleType:
    # By name: an import statement would put the pages into the fingerprint of every study that makes a result.
    return import_module("causalrates.reports.notebook")


class Displayed:
    """`reports/notebook.py` says how each kind of result is shown."""

    def plot(self, kind: str | None = None) -> Any:
        """A figure of the result.

        Args:
            kind: which one, as docs/report.md lists them. By default the first, such as a posterior's "graph".

        Returns:
            A `Drawing`, which a notebook shows. Its `savefig(path)` writes SVG, PDF or PNG, and its
            `to_matplotlib()` gives a figure to alter.

        >>> import numpy as np, pandas as pd
        >>> from causalrates import posterior
        >>> a, noise = np.random.default_rng(0).normal(size=(2, 100))
        >>> posterior(pd.DataFrame({"a": a, "b": a + noise})).plot("edges").title
        'The probability of every edge'
        """
        return _shown().plot(self, kind)

    def _repr_html_(self) -> str:
        return str(_shown().as_html(self))
