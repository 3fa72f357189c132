"""Paper A's limits, rates and quoted numbers, checked against the studies."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from causalrates.bivariate.structures import gamma_inverse, gamma_jacobian
from causalrates.bivariate.theory import exponent, observational_limit
from causalrates.papers.claims.verdicts import Claim, at_least, at_most, near
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.readings import printed_offset
from causalrates.studies.kinds.bivariate.settings import BivariateSettings

Studies = Mapping[str, FinishedStudy[BivariateSettings]]


def _limits(studies: Studies) -> Iterator[Claim]:
    reached = {}
    for name, key, source in (("direction_s1", "theorem-3.1", "Theorem 3.1"), ("direction_s2", "remark-1", "Remark 1")):
        (truth, w, variances, _), prior = studies[name].settings.parameters, studies[name].settings.prior
        last, theta = studies[name].outcome("against").iloc[-1], (w, variances[0], variances[1])
        chance = 1 / (1 + math.exp(last["mean"]))
        error = chance * (1 - chance) * last["std_error"]
        ratio = math.exp(prior.log_density("S2", theta) - prior.log_density("S1", theta))
        # Remark 1 writes the Jacobian in the parameters of S1.
        odds = gamma_jacobian(theta) * ratio if truth == "S1" else 1 / (gamma_jacobian(gamma_inverse(theta)) * ratio)
        limits = observational_limit(truth, w, variances, prior), 1 / (1 + odds)
        text = (
            f"P({truth}) tends to a limit in which the rival's prior is taken at the equivalent parameters, not at θ*."
        )
        yield Claim(f"A-{key}", f"Paper A, {source}", text, *(near(chance, limit, 1e-3, error) for limit in limits))
        reached[truth] = chance, error
    text = "The limit need not be ½, and may favour the wrong direction. P(S2) when S2 is true."
    yield Claim("A-remark-2", "Paper A, Remark 2 and Figure 6", text, at_most(reached["S2"][0], 0.45, reached["S2"][1]))
    cells = studies["direction_s1"]
    against, direction = (cells.outcome(name).iloc[-1]["mean"] for name in ("against", "direction"))
    text = "P(S1) + P(S2) tends to 1. Log odds against S1, less those of S2 alone."
    yield Claim("A-remark-1-sum", "Paper A, Remark 1", text, near(against + direction, 0, 1e-6))
    worst = studies["direction_bge"].outcome("direction")[["q05", "q95"]].abs().to_numpy().max()
    text = "Under the BGe prior the two directions tie at every n. Largest log odds."
    yield Claim("A-figure-6", "Paper A, Figure 6", text, at_most(worst, 1e-8))


def _independence(studies: Studies) -> Iterator[Claim]:
    for name, theorem in (("independence_observational", "3.2"), ("independence_mixed", "4.2")):
        study = studies[name]
        for rate in study.rates.itertuples():
            text = f"Under S3 the doubt falls as 1/√N at η = {rate.eta:g}. Log-log slope of its median."
            check = near(rate.estimate, rate.theory, 0.01, rate.std_error)
            yield Claim(f"A-theorem-{theorem}-eta-{rate.eta:g}", f"Paper A, Theorem {theorem}", text, check)
        eta = study.settings.eta[len(study.settings.eta) // 2]
        for rival in ("S1", "S2"):
            rows = study.outcome(f"chi_squared_{rival}").query("eta == @eta")
            last, key = rows.iloc[-1], f"A-remark-4-{rival}-eta-{eta:g}"
            offsets = 0.0, printed_offset(study.settings, rival, last["n"], last["m"])
            text = f"The statistic of {rival} at η = {eta:g}, with the prior ratio and constants corrected, has mean 1."
            checks = (near(last["mean"] + offset, 1, 0.05, last["std_error"]) for offset in offsets)
            yield Claim(key, "Paper A, Remark 4", text, *checks)
            text = f"Its Kolmogorov distance from χ²₁ falls with N, from {rows['distance'].iloc[0]:.2f} at the first."
            yield Claim(
                f"{key}-law",
                "Paper A, Figure 3",
                text,
                at_most(last["distance"], 0.03, 0.5 / math.sqrt(last["replicates"])),
            )


def exponent_claims(name: str, study: FinishedStudy[BivariateSettings]) -> Iterator[Claim]:
    truth, w, (first, second), y = study.settings.parameters
    parameters = f"w = {w:g}, τ² = ({first:g}, {second:g}), y = {y:g}"
    for rate in study.rates.itertuples():
        theory, printed = exponent(truth, w, (first, second), y, rate.eta), None
        text = f"{'D12' if truth == 'S1' else 'D21'} at η = {rate.eta:g}, {parameters}"
        if truth == "S2":
            # (9) puts the power η/2 inside ½ log, which halves the second term of (28).
            misprint = theory - exponent(truth, w, (first, second), y, rate.eta, "S3") / 2
            printed, text = (near(rate.estimate, misprint, 0.005 * theory, rate.std_error), f"{text}, as in (28)")
        check = near(rate.estimate, theory, 0.005 * theory, rate.std_error)
        yield Claim(f"A-theorem-4.1-{name}-eta-{rate.eta:g}", "Paper A, Theorem 4.1", f"{text}.", check, printed)


def _figure_four(studies: Studies) -> Iterator[Claim]:
    rates = studies["rates_s1"].rates.set_index("eta")
    for eta, quoted in ((0.1, 0.53), (0.5, 0.30), (0.9, 0.07)):
        text = f"D12 is {quoted:.2f} at η = {eta:g}. The paper gives no parameters, so ours were chosen to fit."
        check = near(rates.at[eta, "estimate"], quoted, 0.01, rates.at[eta, "std_error"])
        yield Claim(f"A-quoted-eta-{eta:g}", "Paper A, §5.2.2", text, check)
    for truth, text in (("S1", "worse as η grows"), ("S2", "best at the middle η")):
        study = studies[f"concentration_{truth.lower()}"]
        last = study.outcome("against").groupby("eta").last()
        line = last["N"] * exponent(*study.settings.parameters, last.index.to_numpy())
        # The root mean square gap between a replicate and the line −N·D, relative to the line.
        gaps = (np.hypot(last["mean"] + line, last["deviation"]) / line).to_numpy()
        margin = np.diff(gaps).min() if truth == "S1" else gaps[[0, -1]].min() - gaps[1]
        error = math.hypot(*gaps) / math.sqrt(2 * last["replicates"].iloc[0])
        statement = f"Under {truth} paths follow −N·D {text}. Least step in their relative distance from it."
        yield Claim(f"A-figure-4-{truth}", "Paper A, §5.2.2", statement, at_least(margin, 0, error))


def claims(studies: Studies) -> Iterator[Claim]:
    yield from _limits(studies)
    yield from _independence(studies)
    for name in ("rates_s1", "rates_s1_gentle", "rates_s2", "rates_s2_unequal"):
        yield from exponent_claims(name.removeprefix("rates_"), studies[name])
    yield from _figure_four(studies)
