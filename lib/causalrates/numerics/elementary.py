"""log and exp from arithmetic alone, good to a few last bits.

Numba calls the C library once per number. These inline, so loops over replicates vectorise and run several
times faster, and they give the same bits on every system.
"""

import math

import numpy as np

from causalrates.numerics.jit import inlined

_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
# The first part has 32 bits, so that its multiples are exact.
_LOG_TWO_HIGH, _LOG_TWO_LOW = 0.6931471803691238, 1.9082149292705877e-10
_ATANH_SERIES = tuple(2 / order for order in range(21, 1, -2))
_EXP_SERIES = tuple(1 / math.factorial(order) for order in range(13, -1, -1))


@inlined
def power_of_two(exponent: int) -> float:
    """2 ** exponent, or 0 where that underflows."""
    return np.int64(max(exponent + 1023, 0) << 52).view(np.float64)


@inlined
def log(x: float) -> float:
    """NaN unless x is positive and finite."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_HALF_BITS) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    ratio, series = (mantissa - 1) / (mantissa + 1), 0.0
    for coefficient in _ATANH_SERIES:
        series = (series + coefficient) * (ratio * ratio)
    value = exponent * _LOG_TWO_HIGH + (2 * ratio + (ratio * series + exponent * _LOG_TWO_LOW))
    return value if (x > 0) & (x < np.inf) else np.nan


@inlined
def log1p(x: float) -> float:
    rounded = 1 + x
    return log(rounded) + (x - (rounded - 1)) / rounded


@inlined
def exp(x: float) -> float:
    """For x up to 700; 0 where it would be subnormal."""
    x = -750.0 if x < -750 else x
    exponent = np.floor(x * (1 / _LOG_TWO_HIGH) + 0.5)
    rest, series = (x - exponent * _LOG_TWO_HIGH) - exponent * _LOG_TWO_LOW, 0.0
    for coefficient in _EXP_SERIES:
        series = series * rest + coefficient
    return series * power_of_two(int(exponent))
