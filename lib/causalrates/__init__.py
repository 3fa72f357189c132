"""Which causal graph, how sure, and what experiment next: exact answers for linear Gaussian data."""

from causalrates.lazy import exports

__version__ = "0.1.0"

__all__, __getattr__, __dir__ = exports(
    __name__,
    {
        "bivariate": "bivariate",
        "confidence.sets": "confidence_set",
        "confidence.triangulation": "triangulate",
        "errors": "InputError",
        "exact.inference": "posterior",
        "gaussian.model": "Intervention LinearModel",
        "gaussian.scores": "Prior",
        "gaussian.statistics": "Statistics",
        "planning.planner": "plan",
        "rates.allocation": "best_allocation",
        "rates.rivals": "concentration",
    },
)
