"""Worlds: the linear Gaussian model with its assumptions broken, each by a chosen amount."""

import lazy_loader

# The workflow checks a world's settings before any job, and should not pay for pandas there.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
