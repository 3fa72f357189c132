"""Paper B's statements about retention, checked against the studies."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from causalrates.papers.claims.verdicts import (
    Check,
    Comparison,
    agrees,
    at_least,
    at_most,
    estimates,
    near,
    vanishes,
    worst,
)
from causalrates.papers.claims.windows import HIGH, HUNDRED, LIMIT, SHARE, ZERO
from causalrates.studies.finished import FinishedStudy

NOMINAL = 0.95
MARGIN = 0.06  # in r, on either side of a transition; see the window LIMIT


def _close_to(estimate: float, quoted: float, error: float) -> Comparison:
    """As near as 100 replicates can show."""
    return near(estimate, quoted, HUNDRED, error, scale=math.sqrt(quoted * (1 - quoted) / 100))


def _all_close_to(rows: pd.DataFrame, quoted: float) -> Comparison:
    return worst(_close_to(estimate, quoted, error) for estimate, error in estimates(rows))


def _all_tend_to(rows: pd.DataFrame, limit: float) -> Comparison:
    return worst(near(estimate, limit, LIMIT, error) for estimate, error in estimates(rows))


def _matrix(rates: pd.DataFrame) -> Iterator[Check]:
    text = "Each of the twelve models, when it is true, at n = 100. The farthest."
    yield Check("B-coverage", "B-coverage", text, _all_close_to(rates.query("truth == rival"), NOMINAL))
    matrix = rates.pivot(index="truth", columns="rival", values="estimate")
    spreads = [np.ptp(matrix[[f"m{first + step}" for step in range(3)]].to_numpy(), axis=1) for first in (2, 6, 10)]
    yield Check("B-markov", "B-markov", "Largest difference within a class.", vanishes(spreads))
    gap = rates.query("order == 2")["estimate"].min() - rates.query("order == 1")["estimate"].max()
    text = "The least retention of a tangential rival, less the highest of a transversal one."
    yield Check("B-figure-1", "B-figure-1", text, at_least(gap, 0, error=math.sqrt(2) * rates["std_error"].max()))
    for rival, quoted in (("m1", 0.95), ("m2", 0.9), ("m5", 0.35)):
        rows = rates.query("truth == 'm1' and rival == @rival")
        yield Check("B-quoted", f"B-quoted-{rival}", f"The retention of {rival}.", _all_close_to(rows, quoted))
    lowest = rates.loc[rates["estimate"].idxmin()]
    text = "The least retention of any of the twelve under any other, in case our numbering differs."
    comparison = at_most(lowest["estimate"], ZERO.size, ZERO, lowest["std_error"])
    yield Check("B-figure-6-model-12", "B-figure-6-any-model", text, comparison)


def _sizes(rates: pd.DataFrame) -> Iterator[Check]:
    others = rates.query("n == n.max() and rival != truth")
    yield Check("B-consistency", "B-consistency", "The highest retention at the largest n.", _all_tend_to(others, 0))
    later = rates.query("n >= 100 and theory > 0.05")
    points = (_close_to(row.estimate, row.theory, row.std_error) for row in later.itertuples())
    text = "From paper B's n = 100 on, wherever over 5% are predicted to be retained. The farthest point."
    yield Check("X-triangulation", "B-triangulation", text, worst(points))


def _sides(claim: str, key: str, subject: str, rates: pd.DataFrame, boundary: float) -> Iterator[Check]:
    below, above = rates[rates["decay"] < boundary - MARGIN], rates[rates["decay"] > boundary + MARGIN]
    text = f"The retention of {subject} {{}} r = {boundary:.3g}. The farthest point."
    yield Check(claim, f"{key}-below", text.format("below"), _all_tend_to(below, 0))
    yield Check(claim, f"{key}-above", text.format("above"), _all_tend_to(above, NOMINAL))


def _boundary(claim: str, key: str, subject: str, rates: pd.DataFrame, boundary: float) -> Check:
    on = rates[np.isclose(rates["decay"], boundary)]
    text = f"The retention of {subject} at r = {boundary:.3g}, against a noncentral χ² with parameter 2n·KL."
    points = (agrees(row.estimate, row.theory, SHARE, row.std_error) for row in on.itertuples())
    return Check(claim, f"{key}-boundary", text, worst(points))


def _decays(rates: pd.DataFrame) -> Iterator[Check]:
    points = (agrees(estimate, NOMINAL, SHARE, error) for estimate, error in estimates(rates.query("rival == truth")))
    yield Check("B-coverage", "B-wilks", "The true model at n = 1e12, at any signal. The farthest.", worst(points))
    for order in (1, 2, 3):
        where = f"B-decay-c{order}", f"a rival of order {order}", rates.query("order == @order"), 1 / (2 * order)
        yield from _sides("B-proposition-5.1", *where)
        yield _boundary("B-proposition-5.1", *where)


def _two_components(rates: pd.DataFrame) -> Iterator[Check]:
    """The paper's θ is not in our copy, so what it says of Figure 5 must hold for a slow decay and for a fast one."""
    for claim, key, subject, rival, boundary in (
        ("B-figure-5-minor", "B-corollary-6.1-minor", "the minor component", "m2", 0.25),
        ("B-figure-5-outsider", "B-corollary-6.2", "a transversal model", "m5", 0.5),
    ):
        where = key, subject, rates[rates["rival"] == rival], boundary
        yield from _sides(claim, *where)
        yield _boundary("B-corollary-6.2", *where)
    main, slowest = rates.query("rival == 'm1'"), rates["weight_decay"].min()
    text = "The retention of the main component at any signal. The farthest point."
    yield Check(
        "B-corollary-6.1", "B-corollary-6.1-main", text, _all_tend_to(main.query("weight_decay > 0.5"), NOMINAL)
    )
    subject = f"the main component with θ = n^−{slowest:g}"
    where = "B-mixture-main", subject, main[main["weight_decay"] == slowest], (0.5 - slowest) / 2
    yield from _sides("X-slow-weight", *where)
    yield _boundary("X-slow-weight", *where)


def _simplex(rates: pd.DataFrame) -> Iterator[Check]:
    first, second, fifth, twelfth = (rates[rates["rival"] == name] for name in ("m1", "m2", "m5", "m12"))
    pure = pd.concat([own[own[f"weight_{index + 1}"] == 1] for index, own in enumerate((first, second, fifth))])
    yield Check("B-figure-6-corners", "B-figure-6-corners", "The farthest of three.", _all_close_to(pure, NOMINAL))
    one, two, five = (own["estimate"].to_numpy() for own in (first, second, fifth))
    contrast = min(abs(own - five).mean() for own in (one, two))
    alike = at_most(abs(one - two).max(), contrast, error=math.sqrt(2) * rates["std_error"].max())
    text = "The largest difference between models 1 and 2, against the mean one from model 5, the paper's contrast."
    yield Check("B-figure-6-top", "B-figure-6-similar", text, alike)
    top = pd.concat([first, second]).query("weight_3 < 0.39")
    high = worst(at_least(estimate, HIGH.size, HIGH, error) for estimate, error in estimates(top))
    yield Check("B-figure-6-top", "B-figure-6-high", "The least retention of either while θ3 is below 0.4.", high)
    # The paper's own word is the yardstick, so that no reading of "high" decides the verdict.
    mixed = estimates(fifth.query("weight_3 < 0.61"))
    lower = worst(at_most(value, high.observed, error=math.hypot(error, high.std_error)) for value, error in mixed)
    text = "Its highest retention with θ3 at most 0.6, against the least of models 1 and 2 that the paper calls high."
    yield Check("B-figure-6-model-5", "B-figure-6-model-5", text, lower)
    lowest = twelfth.loc[twelfth["estimate"].idxmin()]
    comparison = at_most(lowest["estimate"], ZERO.size, ZERO, lowest["std_error"])
    yield Check("B-figure-6-model-12", "B-figure-6-model-12", "Its least retention on the simplex.", comparison)


def checks(studies: Mapping[str, FinishedStudy]) -> Iterator[Check]:
    def largest(*names: str) -> pd.DataFrame:
        return pd.concat([studies[name].rates.query("n == n.max()") for name in names], ignore_index=True)

    yield from _matrix(studies["retention_matrix"].rates)
    yield from _sizes(studies["triangulation"].rates)
    yield from _decays(largest("decay_three", "decay_four"))
    yield from _two_components(largest("mixture_retention"))
    yield from _simplex(studies["mixture_simplex"].rates)
