"""Which causal graph, how sure, and what experiment next: exact answers for linear Gaussian data."""

import lazy_loader

__version__ = "0.1.0"

# Names load on first use, so that `--help` and light jobs do not pay for Numba and pandas. The stub lists them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
