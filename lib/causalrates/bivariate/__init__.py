"""Two variables (paper A). S1 is X2 → X1, S2 is X1 → X2, S3 has no edge; the intervention is do(X2 = y).

Paper A is "The relative value of interventional and observational samples in Bayesian Causal Linear Gaussian Models".
"""

import lazy_loader

# Names load on first use, so that `--help` and light jobs do not pay for Numba and pandas. The stub lists them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
