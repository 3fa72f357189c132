"""Many variables, sample sizes, exact calibration, and confidence sets of mixtures."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from causalrates.papers.claims.verdicts import Check, Comparison, agrees, at_least, at_most, estimates, worst
from causalrates.papers.claims.windows import EXPONENT, GRAPH_SLOPE, SHARE, SLOPE
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.readings import predicted_confidence, sample_sizes
from causalrates.studies.kinds.graph.settings import OUTSIDE
from causalrates.studies.kinds.mixture.settings import ANY_SINGLE

NOMINAL = 0.95


def _slope(points: pd.DataFrame, theory: float) -> Comparison:
    """Of the median log odds in log N, with the term in 1/√N that a second spare edge adds."""
    points = points[points["N"] >= 10_000]
    sizes, errors = points["N"].to_numpy(float), points["median_std_error"].to_numpy()
    weights = np.linalg.pinv(np.column_stack([np.log(sizes), sizes**0, sizes**-0.5]) / errors[:, None])[0]
    slope, error = weights @ (points["median"] / errors), math.hypot(*weights)
    return agrees(slope, theory, SLOPE, error, remainder=GRAPH_SLOPE.size)._replace(window=GRAPH_SLOPE)


def _graphs(name: str, study: FinishedStudy) -> Iterator[Check]:
    for rate in study.rates.itertuples():
        key = f"graph-{name}-{rate.outcome.replace(' -> ', '-').replace(' ', '-')}"
        if rate.quantity == "exponent":
            comparison = agrees(rate.estimate, rate.theory, EXPONENT, rate.std_error, scale=rate.theory)
            yield Check("X-graph-exponents", key, f"In {study.name}, the exponent of “{rate.outcome}”.", comparison)
        else:
            claim = "X-graph-powers" if study.settings.edges else "A-remark-5-empty"
            comparison = _slope(study.outcome(rate.outcome), rate.theory)
            yield Check(claim, key, f"In {study.name}, the log-log slope of “{rate.outcome}”.", comparison)


def _true_class(study: FinishedStudy) -> Check:
    rows = study.outcome(OUTSIDE)
    errors = rows["std_error"].to_numpy()
    steps = zip(np.diff(rows["mean"]), np.hypot(errors[1:], errors[:-1]), strict=True)
    reached = 1 / (1 + math.exp(rows["median"].iloc[-1]))
    text = f"The log odds against the class fall at each step in n, to a median P of {reached:.4f}. The least fall."
    falls = worst(at_least(-step, 0, error=error) for step, error in steps)
    return Check("A-remark-5-class", "A-remark-5-class", text, falls)


def _sample_sizes(study: FinishedStudy) -> Iterator[Check]:
    truth = study.settings.truth
    for row in sample_sizes(study).itertuples():
        text = (
            f"Under {truth} at η = {row.Index:g}, the share of repeats that reach P ≥ 0.95 at "
            f"N = log(19)/D = {row.asymptotic_N:.0f}. 90% need N = {row.needed_N:.0f}."
        )
        short = at_most(row.reached, 0.9, error=row.reached_error)
        yield Check("X-sample-size", f"sample-size-{truth}-eta-{row.Index:g}", text, short)
    cells, predicted = study.outcome("confident"), predicted_confidence(study)
    # Near 0 and 1 a share's own standard error is too small when the share is, so the prediction's also counts.
    errors = np.maximum(cells["std_error"], np.sqrt(predicted * (1 - predicted) / cells["replicates"]))
    each_cell = zip(cells["mean"], predicted, errors, strict=True)
    points = worst(agrees(share, expected, SHARE, error) for share, expected, error in each_cell)
    text = f"Under {truth}, that share against quadrature, at every η and N. The farthest point."
    yield Check("X-sample-size", f"sample-size-{truth}-curve", text, points)


def _coverage(variables: int, study: FinishedStudy) -> Iterator[Check]:
    exact = worst(agrees(estimate, NOMINAL, SHARE, error) for estimate, error in estimates(study.rates))
    text = f"The coverage of the exact set at d = {variables}. The farthest over n."
    yield Check("X-exact-coverage", f"exact-coverage-d{variables}", text, exact)
    first = study.outcome("chi2:chain").iloc[0]
    text = f"The coverage of the χ² set at d = {variables} and n = {first['n']}."
    comparison = at_most(first["mean"], NOMINAL, error=first["std_error"])
    yield Check("X-exact-coverage", f"chi2-coverage-d{variables}", text, comparison)


def _pooled(rows: pd.DataFrame) -> tuple[float, float]:
    return rows["estimate"].mean(), math.hypot(*rows["std_error"]) / len(rows)


def _mixture_sets(sets: pd.DataFrame, singles: pd.DataFrame) -> Iterator[Check]:
    guarded, plain = (sets[sets["outcome"] == f"{name}:" + sets["truth"]] for name in ("guarded", "chi2"))
    for signal, rows in guarded.groupby("signal"):
        share, error = _pooled(rows)
        text = f"Coverage at the signal {signal:g}, over {len(rows)} cells. The least is {rows['estimate'].min():.3f}."
        yield Check("X-mixture-coverage", f"mixture-coverage-{signal:g}", text, at_least(share, NOMINAL, error=error))
    share, error = min(_pooled(rows) for _, rows in plain.query("signal <= 0.5").groupby(["truth", "signal"]))
    text = "Its least coverage at a signal up to 0.5, over both weights."
    yield Check("X-mixture-chi2", "mixture-chi2", text, at_most(share, NOMINAL, error=error))

    strongest = sets.query("signal == signal.max()")
    wrong = strongest[strongest["outcome"].str.startswith("guarded:") & ~strongest.index.isin(guarded.index)]
    single = singles[singles["outcome"] == ANY_SINGLE]
    for claim, key, subject, rows in (
        ("X-mixture-power", "mixture-wrong-pair", "a wrong pair", wrong),
        ("B-mixture-law", "B-mixture-not-gaussian", "any single DAG", single.query("signal == signal.max()")),
        ("X-mixture-power", "mixture-no-single", "any single DAG", strongest[strongest["outcome"] == ANY_SINGLE]),
    ):
        rejected = worst(at_most(estimate, 0.5, error=error) for estimate, error in estimates(rows))
        yield Check(
            claim, key, f"At the strongest signal {subject} is rejected more often than not. Its retention.", rejected
        )
    share, error = _pooled(single.query("signal == 0"))
    text = "With no signal the rows come from one DAG. The share of sets that retain a single DAG."
    yield Check("X-mixture-power", "mixture-single-kept", text, at_least(share, NOMINAL, error=error))


def checks(studies: Mapping[str, FinishedStudy]) -> Iterator[Check]:
    for name in ("empty", "observed", "four", "six"):
        yield from _graphs(name, studies[f"graph_{name}"])
    yield _true_class(studies["graph_observed"])
    for name in ("sample_size_s1", "sample_size_s2"):
        yield from _sample_sizes(studies[name])
    for variables in (3, 5, 10):
        yield from _coverage(variables, studies[f"coverage_{variables}"])
    yield from _mixture_sets(studies["mixture_sets"].rates, studies["mixture_or_single"].rates)
