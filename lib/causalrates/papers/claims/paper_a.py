"""Paper A's limits and rates, checked against the studies."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from causalrates.bivariate.structures import gamma_inverse, gamma_jacobian
from causalrates.bivariate.theory import exponent, observational_limit
from causalrates.papers.claims.verdicts import Check, agrees, at_least, at_most, near, vanishes, worst
from causalrates.papers.claims.windows import DIFFERENCES, EXPONENT, KOLMOGOROV, MEAN, SLOPE
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.readings import printed_offset
from causalrates.studies.kinds.bivariate.settings import BivariateSettings

Bivariate = FinishedStudy[BivariateSettings]


def _reached(study: Bivariate) -> tuple[float, float]:
    """The posterior of the truth at the largest size, and its standard error."""
    last = study.outcome("against").iloc[-1]
    chance = 1 / (1 + math.exp(last["mean"]))
    return chance, chance * (1 - chance) * last["std_error"]


def _limit(study: Bivariate) -> Check:
    (truth, w, variances, _), prior = study.settings.parameters, study.settings.prior
    theta, (chance, error) = (w, variances[0], variances[1]), _reached(study)
    ratio = math.exp(prior.log_density("S2", theta) - prior.log_density("S1", theta))
    # Remark 1 writes the Jacobian in the parameters of S1.
    printed_odds = (
        gamma_jacobian(theta) * ratio if truth == "S1" else 1 / (gamma_jacobian(gamma_inverse(theta)) * ratio)
    )
    limits = observational_limit(truth, w, variances, prior), 1 / (1 + printed_odds)
    text = f"P({truth}) at the largest n of {study.name}, where it is true."
    comparisons = (near(chance, limit, DIFFERENCES, error) for limit in limits)
    return Check("A-theorem-3.1", f"A-theorem-3.1-{study.name.removeprefix('direction_')}", text, *comparisons)


def _directions(studies: Mapping[str, Bivariate]) -> Iterator[Check]:
    yield from (_limit(studies[name]) for name in ("direction_s1", "direction_s2", "direction_misled"))
    for key, name in (("A-figure-6-misled", "direction_misled"), ("A-remark-2", "direction_s2")):
        chance, error = _reached(studies[name])
        text = f"P({studies[name].settings.truth}) when it is true. One example suffices, and the prior is our choice."
        yield Check("A-remark-2", key, text, at_most(chance, 0.5, error=error))
    against, direction = (studies["direction_s1"].outcome(name).iloc[-1]["mean"] for name in ("against", "direction"))
    text = "The log odds against S1, less those of S2 alone, at the largest n."
    yield Check("A-remark-1-sum", "A-remark-1-sum", text, vanishes(against + direction))
    odds = studies["direction_bge"].outcome("direction")[["q05", "q95"]]
    yield Check("A-remark-3-if", "A-figure-6", "Largest log odds of S1 to S2 under BGe, at any n.", vanishes(odds))


def _slopes(claim: str, study: Bivariate) -> Iterator[Check]:
    for rate in study.rates.itertuples():
        text = f"The log-log slope of the median odds against S3, at η = {rate.eta:g}."
        yield Check(claim, f"{claim}-eta-{rate.eta:g}", text, agrees(rate.estimate, -0.5, SLOPE, rate.std_error))


def _chi_squared(claim: str, study: Bivariate, rival: str) -> Iterator[Check]:
    """The paper prints this statistic for observation alone."""
    eta = study.settings.eta[len(study.settings.eta) // 2]
    rows = study.outcome(f"chi_squared_{rival}").query("eta == @eta")
    last, key, subject = rows.iloc[-1], f"A-remark-4-{rival}-eta-{eta:g}", f"the statistic of {rival} at η = {eta:g}"
    offsets = [0.0, printed_offset(study.settings, rival, last["n"], last["m"])] if eta == 1 else [0.0]
    means = (agrees(last["mean"] + offset, 1, MEAN, last["std_error"]) for offset in offsets)
    yield Check(claim, key, f"The mean of {subject}, at the largest N.", *means)
    # The distance is the share of replicates below 0, until it sinks to Kolmogorov's noise, of variance 0.07/R.
    distances = rows["distance"].to_numpy()
    errors = np.sqrt(np.maximum(distances, 0.07) / last["replicates"])
    steps = zip(np.diff(distances), np.hypot(errors[1:], errors[:-1]), strict=True)
    text = f"The Kolmogorov distance of {subject} from χ²₁ falls at each step in N. The least fall."
    yield Check(claim, f"{key}-falls", text, worst(at_least(-step, 0, error=error) for step, error in steps))
    close = at_most(distances[-1], last["N"] ** -0.25, KOLMOGOROV, errors[-1])
    yield Check(claim, f"{key}-law", "That distance at the largest N.", close)


def exponent_checks(name: str, study: Bivariate) -> Iterator[Check]:
    truth, w, (first, second), y = study.settings.parameters
    for rate in study.rates.itertuples():
        forms = [theory := exponent(truth, w, (first, second), y, rate.eta)]
        if truth == "S2":
            # (9) puts the power η/2 inside ½ log, which halves the second term of (28).
            forms.append(theory - exponent(truth, w, (first, second), y, rate.eta, "S3") / 2)
        text = f"The fitted exponent at η = {rate.eta:g}, w = {w:g}, τ² = ({first:g}, {second:g}) and y = {y:g}."
        comparisons = (agrees(rate.estimate, form, EXPONENT, rate.std_error, scale=theory) for form in forms)
        yield Check(f"A-theorem-4.1-{truth}", f"A-theorem-4.1-{name}-eta-{rate.eta:g}", text, *comparisons)


def _figure_four(study: Bivariate) -> Check:
    last, truth = study.outcome("against").groupby("eta").last(), study.settings.truth
    line = last["N"] * exponent(*study.settings.parameters, last.index.to_numpy())
    # The root mean square gap between a replicate and the line −N·D, relative to the line.
    gaps = (np.hypot(last["mean"] + line, last["deviation"]) / line).to_numpy()
    margin = np.diff(gaps).min() if truth == "S1" else gaps[[0, -1]].min() - gaps[1]
    error = math.hypot(*gaps) / math.sqrt(2 * last["replicates"].iloc[0])
    text = f"Under {truth}, at our parameters: the least step in the paths' relative distance from −N·D."
    return Check("A-figure-4", f"A-figure-4-{truth}", text, at_least(margin, 0, error=error))


def checks(studies: Mapping[str, Bivariate]) -> Iterator[Check]:
    yield from _directions(studies)
    yield from _slopes("A-theorem-3.2", studies["independence_observational"])
    yield from _slopes("A-theorem-4.2", studies["independence_mixed"])
    for rival in ("S1", "S2"):
        yield from _chi_squared("A-remark-4", studies["independence_observational"], rival)
        yield from _chi_squared("X-remark-4-mixed", studies["independence_mixed"], rival)
    for name in ("s1", "s1_gentle", "s2", "s2_unequal"):
        yield from exponent_checks(name, studies[f"rates_{name}"])
    yield from (_figure_four(studies[name]) for name in ("concentration_s1", "concentration_s2"))
