"""Every window that a check may use, with its reason. docs/papers.md lists them from here."""

from typing import NamedTuple

STANDARD_ERRORS = 3  # of room that an estimate needs on each side, inside a window or outside it
AGREEMENT = 4  # standard errors within which an estimate must meet an exact value


class Window(NamedTuple):
    """`size` is a half-width or a bound. In a check of agreement it is the coarsest precision that counts."""

    name: str
    size: float
    rule: str
    reason: str


# fmt: off
ROUNDING = Window(
    "rounding", 1e-8, "Within 1e-8",
    "An identity leaves only rounding error. The least misprint is over a million times larger.",
)
DIFFERENCES = Window(
    "differences", 1e-3, "Within 0.001, or 0.1% of a determinant",
    "Finite differences, and the 1/N and 1/√N terms at the N in the check, each leave under 0.0002.",
)
EXACT = Window(
    "exact", 0, "Equal",
    "Counts and orders are whole numbers, and a statement about all parameters allows no exception.",
)
SIGN = Window(
    "sign", 0, "On the stated side of the bound",
    "The statement is an inequality, and supplies its own bound.",
)
EXPONENT = Window(
    "exponent", 0.005, "Agrees, to 0.5% or better",
    "The fits leave no bias to allow for. The misprint in (9) is over a hundred times as large.",
)
SLOPE = Window(
    "slope", 0.02, "Agrees, to 0.02 or better",
    "Other powers of N lie 0.5 away. Two-variable fits start where the 1/N term is negligible.",
)
GRAPH_SLOPE = Window(
    "graph slope", 0.002, "Agrees or lies within 0.002, to 0.02 or better",
    "A second spare edge adds a term in 1/√N, which is fitted too. The 0.002 allows for the next, from N = 1e4.",
)
MEAN = Window(
    "mean", 0.05, "Agrees, to 0.05 or better",
    "A wrong constant in Remark 4 moves the mean by log 2 or more.",
)
SHARE = Window(
    "share", 0.025, "Agrees, to 0.025 or better",
    "The prediction is exact there, or good to 0.001. The precision is half the level of a test.",
)
KOLMOGOROV = Window(
    "Kolmogorov", 0.018, "At most N^−¼, which is 0.018 at N = 1e7",
    "Noise of order 1/√N blurs χ²₁ at 0, where its distribution function rises as a square root.",
)
LIMIT = Window(
    "limit", 0.02, "Within 0.02 of 0 or of 0.95, at n = 1e12 and more than 0.06 from the transition in r",
    "There the noncentrality is above 27 or below 0.04, which leaves up to 0.005. The rest is room for noise.",
)
ORDER = Window(
    "order", 0.05, "Within 0.05 of a power",
    "Powers are whole numbers, and the next term moves a slope at δ = 0.01 by about δ.",
)
DECIMALS = Window(
    "two decimals", 0.005, "Within 0.005",
    "A value that is quoted to two decimals must round to them.",
)
HUNDRED = Window(
    "100 replicates", 2, "Within two standard errors of 100 replicates: 0.044 at 0.95, 0.095 at 0.35",
    "Paper B reads “close to” off 100 replicates, so it cannot mean more.",
)
ZERO = Window(
    "close to zero", 0.1, "At most 0.1",
    "Twice the level of the test. The verdict is the same for any bound up to 0.25.",
)
HIGH = Window(
    "high", 0.65, "At least 0.65",
    "Nearer to the nominal 0.95 than to the 0.35 that paper B quotes for a model that can be told apart.",
)

# fmt: on

WINDOWS = [value for value in list(globals().values()) if isinstance(value, Window)]
