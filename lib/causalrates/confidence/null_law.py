"""The exact law of the likelihood-ratio statistic under a true DAG, without simulation.

The statistic is Σ ± n log(RSS/n) over regressions with n rows and f residual degrees of freedom: minus
for the saturated model's, plus for the DAG's. Each node's sums of squares split as a Dirichlet vector, so

    E exp(tΛ) = Π_saturated n^(tn) Γ(f/2 − tn)/Γ(f/2)  /  Π_DAG n^(tn) Γ(f/2 − tn)/Γ(f/2).

It is inverted along a hyperbola through the saddle point, where the trapezoidal rule converges
geometrically. Tail probabilities have a relative error of about 1e-9.
"""

import cmath
import math

import numpy as np

from causalrates.numerics.jit import helper, kernel

STEP = 0.1
BEND = math.tan(math.pi / 8)  # midway between the angles at which the integrand stops decaying
MOST_NODES = 200
SERIES_TERMS = 18


@helper
def _cumulant(terms: np.ndarray, t: complex) -> complex:
    """log E exp(tΛ) up to a constant. Stirling's leading terms cancel between the products and are left out."""
    z = 0.5 - t
    log_z, total = cmath.log(z), 0j
    for index in range(len(terms)):
        rows, degrees, power = terms[index, 0], terms[index, 1], terms[index, 2]
        offset, product = (degrees - rows) / 2, 1 + 0j
        x = rows * z + offset
        while x.real**2 + x.imag**2 < 100:
            product, x, offset = product * x, x + 1, offset + 1
        u, r = offset / (rows * z), 1 / (x * x)
        log1p = complex(math.log1p(u.real * (2 + u.real) + u.imag**2) / 2, math.atan2(u.imag, 1 + u.real))
        value = (x - 0.5) * log1p + (offset - 0.5) * log_z
        value += (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / x
        if product != 1:
            value += (offset - (degrees - rows) / 2) * (math.log(rows) - 1) - cmath.log(product)
        total += power * value
    return total


@helper
def _net_terms(saturated: np.ndarray, rows: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    """Rows of (n, f, power), with equal factors merged and those that cancel dropped."""
    terms = np.zeros((len(saturated) + len(rows), 3))
    count = 0
    for index in range(len(terms)):
        own = index - len(saturated)
        n, f = (saturated[index, 0], saturated[index, 1]) if own < 0 else (rows[own], degrees[own])
        place = 0
        while place < count and (terms[place, 0] != n or terms[place, 1] != f):
            place += 1
        terms[place, 0], terms[place, 1] = n, f
        terms[place, 2] += 1 if own < 0 else -1
        count = max(count, place + 1)
    kept = 0
    for index in range(count):
        if terms[index, 2] and terms[index, 0]:
            for part in range(3):
                terms[kept, part] = terms[index, part]
            kept += 1
    return terms[:kept]


@helper
def _slopes(terms: np.ndarray, t: float, pole: float) -> tuple[float, float]:
    """The cumulant's first two derivatives, roughly."""
    step = (pole - t) / 100
    change = _cumulant(terms, complex(t, step)) - _cumulant(terms, complex(t, 0))
    return change.imag / step, -2 * change.real / step**2


@helper
def _contour(terms: np.ndarray, x: float, nodes: np.ndarray, weights: np.ndarray) -> tuple[int, float]:
    """Fill a quadrature rule for statistics from x upward. Returns its size, and the spread of statistics there."""
    pole = np.inf
    for index in range(len(terms)):
        pole = min(pole, terms[index, 1] / terms[index, 0] / 2)
    centre = 0.0
    mean, variance = _slopes(terms, centre, pole)
    for _ in range(30):
        # Newton's method on a log scale, which is exact for a gamma law.
        if abs(mean - x) < 0.2 * math.sqrt(variance):
            break
        centre = pole - (pole - centre) * (mean / x) ** min(mean / (variance * (pole - centre)), 2.0)
        mean, variance = _slopes(terms, centre, pole)
    scale = 1 / math.sqrt(variance)
    if -0.7 * scale < centre < 0.6 * scale:  # keep clear of the pole of 1/t
        centre = -0.7 * scale
    origin = _cumulant(terms, 0j)
    size = 0
    while size < len(nodes):
        sinh, cosh = math.sinh(size * STEP), math.cosh(size * STEP)
        t = centre + scale * complex(BEND * (cosh - 1), sinh)
        height = cmath.exp(_cumulant(terms, t) - origin - t * x) / t
        nodes[size], weights[size] = t, height * scale * complex(BEND * sinh, cosh) * STEP / math.pi
        size += 1
        if abs(weights[size - 1]) <= 1e-11 * abs(weights[0]):
            break
    weights[0] /= 2
    return size, 1 / scale


@helper
def _expand(nodes: np.ndarray, weights: np.ndarray, shift: float, radius: float, series: np.ndarray) -> None:
    """The Taylor series, in units of `radius`, of the rule's sum less its trend, about a point `shift` past its own."""
    terms, slopes = np.empty_like(nodes), np.empty_like(nodes)
    for node in range(len(nodes)):
        terms[node] = weights[node] * cmath.exp((nodes[0] - nodes[node]) * shift)
        slopes[node] = (nodes[0] - nodes[node]) * radius
    factorial = 1.0
    for order in range(SERIES_TERMS):
        total = 0.0
        for node in range(len(nodes)):
            total += terms[node].imag
            terms[node] *= slopes[node]
        series[order], factorial = total / factorial, factorial * (order + 1)


@kernel
def tail_probabilities(
    saturated: np.ndarray, rows: np.ndarray, degrees: np.ndarray, laws: np.ndarray, statistics: np.ndarray, floor: float
) -> np.ndarray:
    """P(Λ ≥ statistic) for several DAGs, sorted by law and then by statistic.

    `saturated` has a row (n, f) per regression of the saturated model, `rows` the n of each of a DAG's, and
    `degrees` their f, in the row that `laws` gives for the DAG. DAGs with the same law share quadrature rules.
    Once a law's probabilities fall below `floor`, its remaining ones are given as 0.
    """
    tails = np.zeros(len(statistics))
    nodes, weights = np.empty(MOST_NODES, dtype=np.complex128), np.empty(MOST_NODES, dtype=np.complex128)
    terms, series, size = np.empty((0, 3)), np.empty(SERIES_TERMS), 0
    start = reach = spread = middle = radius = 0.0
    for index, x in enumerate(statistics):
        if index == 0 or laws[index] != laws[index - 1]:
            terms, reach = _net_terms(saturated, rows, degrees[laws[index]]), 0.0
        elif tails[index - 1] < floor:
            continue
        if not len(terms) or x < 1e-20:
            tails[index] = 1.0
            continue
        if x > reach:
            start, middle, radius = x, 0.0, 0.0
            size, spread = _contour(terms, x, nodes, weights)
            reach = x + 2.5 * spread
        # Thousands of DAGs may share a law, so near neighbours share a series too.
        if x > middle + radius:
            radius = min(x / 7, spread / 2)
            middle = x + radius
            _expand(nodes[:size], weights, middle - start, radius, series)
        total = 0.0
        for order in range(SERIES_TERMS, 0, -1):
            total = series[order - 1] + total * ((x - middle) / radius)
        total = total * math.exp(nodes[0].real * (start - x)) + (nodes[0].real < 0)
        tails[index] = min(max(total, 0.0), 1.0)
    return tails
