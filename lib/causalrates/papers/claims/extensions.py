"""Many variables, exact calibration and sample sizes."""

from collections.abc import Iterator, Mapping

from causalrates.papers.claims.paper_b import farthest
from causalrates.papers.claims.verdicts import Claim, at_most, near
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.readings import sample_sizes

BEYOND = "Beyond the papers"


def _graphs(studies: Mapping[str, FinishedStudy]) -> Iterator[Claim]:
    for name in ("empty", "observed", "four", "six"):
        for rate in studies[f"graph_{name}"].rates.itertuples():
            key, source = f"graph-{name}-{rate.outcome.replace(' -> ', '-').replace(' ', '-')}", BEYOND
            if rate.quantity == "exponent":
                text = (
                    f"The exponent of {rate.outcome if '->' in rate.outcome else 'the closest rival'} is as predicted."
                )
            elif "->" in rate.outcome:
                text = f"Doubt about {rate.outcome} {'falls polynomially' if rate.theory else 'stays'}. Log-log slope."
            else:
                source, text = ("Paper A, Remark 5", "The odds against the true class fall as 1/√N. Log-log slope.")
            tolerance = 0.01 * rate.theory if rate.quantity == "exponent" else 0.03
            yield Claim(
                key, source, f"In graph_{name}: {text}", near(rate.estimate, rate.theory, tolerance, rate.std_error)
            )


def claims(studies: Mapping[str, FinishedStudy]) -> Iterator[Claim]:
    yield from _graphs(studies)
    for variables in (3, 5, 10):
        study = studies[f"coverage_{variables}"]
        text = f"The exact set covers the truth 95% of the time at d = {variables}. The farthest over n."
        yield Claim(f"exact-coverage-d{variables}", BEYOND, text, farthest(study.rates, 0.95, 0.01))
        first = study.outcome("chi2:chain").iloc[0]
        text = f"The χ² set covers too rarely at d = {variables} and n = {first['n']}."
        yield Claim(f"chi2-coverage-d{variables}", BEYOND, text, at_most(first["mean"], 0.94, first["std_error"]))
    for truth in ("S1", "S2"):
        for row in sample_sizes(studies[f"sample_size_{truth.lower()}"]).itertuples():
            text = (
                f"Under {truth} at η = {row.Index:g}, N = log(19)/D = {row.asymptotic_N:.0f} reaches P ≥ 0.95 "
                f"in little more than half of repeats at best; 90% need N = {row.needed_N:.0f}."
            )
            yield Claim(
                f"sample-size-{truth}-eta-{row.Index:g}", BEYOND, text, at_most(row.reached, 0.6, row.reached_error)
            )
