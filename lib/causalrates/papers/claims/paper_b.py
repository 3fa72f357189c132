"""Paper B's statements, checked against the studies."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from causalrates.confidence.geometry import projection
from causalrates.graphs.enumeration import all_classes
from causalrates.numerics.streams import stream
from causalrates.papers.claims.verdicts import Check, Claim, at_least, at_most, near
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.retention.settings import RetentionSettings

Studies = Mapping[str, FinishedStudy[RetentionSettings]]
NOMINAL = 0.025  # how near to 0.95 counts as nominal
ABOUT = 0.06  # for values that the paper reads off 100 replicates
HIGH = 0.7
MARGIN = 0.06  # in r, on either side of a transition


def _lowest(rows: pd.DataFrame, bound: float) -> Check:
    row = rows.loc[rows["estimate"].idxmin()]
    return at_least(row["estimate"], bound, row["std_error"])


def _highest(rows: pd.DataFrame, bound: float) -> Check:
    row = rows.loc[rows["estimate"].idxmax()]
    return at_most(row["estimate"], bound, row["std_error"])


def farthest(rows: pd.DataFrame, expected: float | pd.Series, tolerance: float) -> Check:
    targets = pd.Series(expected, rows.index)
    worst = (rows["estimate"] - targets).abs().idxmax()
    return near(rows.at[worst, "estimate"], targets[worst], tolerance, rows.at[worst, "std_error"])


def _three_variables(studies: Studies, seed: int) -> Iterator[Claim]:
    classes, rates = all_classes(3), studies["retention_matrix"].rates
    sizes = classes.sizes[classes.edges == 2]
    yield Claim(
        "B-table-1-models", "Paper B, §3", "Twelve DAGs on three variables lack one edge.", near(sizes.sum(), 12, 0)
    )
    yield Claim(
        "B-table-1-classes", "Paper B, Table 1 (rebuilt)", "They form six Markov classes.", near(len(sizes), 6, 0)
    )
    covariance = np.cov(stream(seed, "claims", "cox").normal(size=(3, 8)))
    complete = np.tri(3, k=-1, dtype=bool)
    gap = max(abs(projection(covariance, dag) - covariance).max() for dag in (complete.T, complete))
    text = "Under any one ordering, (A, Δ) parametrises every covariance. Largest error on mapping there and back."
    yield Claim("B-cox-wermuth", "Paper B, §4", text, at_most(gap, 1e-12))
    text = "At n = 100 each true model is retained about 95% of the time. The farthest of the twelve."
    yield Claim("B-coverage", "Paper B, §3", text, farthest(rates.query("truth == rival"), 0.95, NOMINAL))
    matrix = rates.pivot(index="truth", columns="rival", values="estimate")
    spread = max(
        np.ptp(matrix[[f"m{first + step}" for step in range(3)]].to_numpy(), axis=1).max() for first in (2, 6, 10)
    )
    text = "Markov equivalent models are retained equally often. Largest difference."
    yield Claim("B-markov", "Paper B, §3", text, at_most(spread, 1e-3))
    gap = rates.query("order == 2")["estimate"].min() - rates.query("order == 1")["estimate"].max()
    text = "Every tangential rival is retained more often than any transversal one. Least difference."
    yield Claim("B-figure-1", "Paper B, Figure 1", text, at_least(gap, 0, math.sqrt(2) * rates["std_error"].max()))
    first = rates.query("truth == 'm1'")
    for rival, quoted in (("m1", 0.95), ("m2", 0.9), ("m5", 0.35)):
        text = f"When model 1 is true, model {rival[1]} is retained with a probability close to {quoted}."
        yield Claim(f"B-quoted-{rival}", "Paper B, §6", text, farthest(first.query("rival == @rival"), quoted, ABOUT))
    for truth, rival, order in (("m1", "m2", 2), ("m1", "m5", 1), ("m2", "m5", 1)):
        found = rates.query("truth == @truth and rival == @rival")["order"].iloc[0]
        text = f"Models {truth[1]} and {rival[1]} are {order}-near-equivalent."
        yield Claim(f"B-order-{truth}-{rival}", "Paper B, §6", text, near(found, order, 0))
    rates = studies["triangulation"].rates
    text = "With enough rows only the true class is retained. The highest other, at the largest n."
    yield Claim("B-consistency", "Paper B, §1", text, _highest(rates.query("n == n.max() and rival != truth"), 0.01))
    text = "Retention against the size of a study follows the theory, from n = 100. The farthest point."
    later = rates.query("n >= 100")
    yield Claim("B-triangulation", "Paper B, §7", text, farthest(later, later["theory"], 0.04))


def _transition(key: str, source: str, subject: str, rates: pd.DataFrame, boundary: float) -> Iterator[Claim]:
    rates, where = rates.query("n == n.max()"), f"r = {boundary:.3g}"
    text = f"{subject} is rejected when the signal decays more slowly than {where}. Highest retention."
    yield Claim(f"{key}-below", source, text, _highest(rates[rates["decay"] < boundary - MARGIN], 0.02))
    text = f"{subject} is retained at the nominal rate beyond {where}. The farthest point."
    yield Claim(f"{key}-above", source, text, farthest(rates[rates["decay"] > boundary + MARGIN], 0.95, NOMINAL))
    on = rates[np.isclose(rates["decay"], boundary)]
    text = f"At {where} its retention is that of a noncentral χ² with parameter 2n·KL."
    yield Claim(f"{key}-boundary", source, text, farthest(on, on["theory"], 0.03))


def _decays(studies: Studies) -> Iterator[Claim]:
    rates = pd.concat([studies[name].rates for name in ("decay_three", "decay_four")], ignore_index=True)
    text = "Under the true model Λ tends to χ², at any signal. The farthest retention at the largest n."
    yield Claim("B-wilks", "Paper B, §4", text, farthest(rates.query("rival == truth and n == n.max()"), 0.95, NOMINAL))
    for order in (1, 2, 3):
        own, subject = rates.query("order == @order"), f"A rival of order c = {order}"
        yield from _transition(f"B-decay-c{order}", "Paper B, §5 (rebuilt)", subject, own, 1 / (2 * order))
    rates = studies["mixture_retention"].rates.query("n == n.max()")
    slow = rates.query("weight_decay == weight_decay.min()")
    boundary, main = (0.5 - slow["weight_decay"].iloc[0]) / 2, rates.query("rival == 'm1'")
    small = main[main["weight_decay"] + 2 * main["decay"] > 0.5 + 2 * MARGIN]
    text = "As θ → 0 the main component is retained at the nominal rate if √n θ δᶜ → 0 (printed: at any signal)."
    yield Claim(
        "B-corollary-6.1-main",
        "Paper B, Corollary 6.1",
        text,
        farthest(small, 0.95, NOMINAL),
        farthest(main, 0.95, NOMINAL),
    )
    for key, source, subject, rival, edge in (
        ("mixture-main", "Beyond paper B", "With a slowly shrinking θ, the main component", "m1", boundary),
        ("corollary-6.1-minor", "Paper B, Corollary 6.1 and Figure 5", "The minor component", "m2", 0.25),
        ("corollary-6.2", "Paper B, Corollary 6.2", "A model transversal to both components", "m5", 0.5),
    ):
        yield from _transition(f"B-{key}", source, subject, slow[slow["rival"] == rival], edge)


def _simplex(study: FinishedStudy[RetentionSettings]) -> Iterator[Claim]:
    rates, source = study.rates, "Paper B, Figure 6"
    first, second, third, twelfth = (rates[rates["rival"] == name].reset_index() for name in ("m1", "m2", "m5", "m12"))
    pure = pd.concat([own[own[f"weight_{index + 1}"] == 1] for index, own in enumerate((first, second, third))])
    text = "At each corner its own model is retained about 95% of the time. The farthest."
    yield Claim("B-figure-6-corners", source, text, farthest(pure.reset_index(drop=True), 0.95, NOMINAL))
    text = "The panels of models 1 and 2 are similar. Model 1's retention where it is farthest from model 2's."
    yield Claim("B-figure-6-similar", source, text, farthest(first, second["estimate"], 0.1))
    text = "Models 1 and 2 are both often retained while θ3 is below 0.4. The lowest."
    yield Claim(
        "B-figure-6-high",
        source,
        text,
        _lowest(pd.concat([first, second], ignore_index=True).query("weight_3 < 0.39"), HIGH),
    )
    text = "Model 5 is often retained only near its own corner. The highest with θ3 at most ½."
    yield Claim("B-figure-6-model-5", source, text, _highest(third.query("weight_3 < 0.51"), HIGH))
    text = "Model 12 is retained with a probability close to zero. The lowest anywhere on the simplex."
    lowest = twelfth.loc[[twelfth["estimate"].idxmin()]]
    yield Claim("B-figure-6-model-12", source, text, _highest(lowest, 0.1))


def claims(studies: Studies, seed: int) -> Iterator[Claim]:
    yield from _three_variables(studies, seed)
    yield from _decays(studies)
    yield from _simplex(studies["mixture_simplex"])
