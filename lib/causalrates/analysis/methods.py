"""A paragraph for a paper's methods section, with the settings that were used."""

import numpy as np

from causalrates import __version__, defaults
from causalrates.analysis.sensitivity import FACTOR, is_recomputed
from causalrates.analysis.worth import tempering_of
from causalrates.errors import count, listed
from causalrates.inference.result import Posterior

_MEANS = {
    "auto": "Each variable's intercept could vary between conditions, by an amount that was averaged over.",
    "shared": "Intercepts were shared by all conditions.",
    "per-condition": "Each condition had intercepts of its own.",
}
_FIT = {
    "adaptive": "The most probable DAG was tested by its implied independences and the equality of its slopes "
    "across conditions.",
    "textbook": "The most probable DAG was tested against a separate Gaussian model for each condition.",
}


def _data(result: Posterior) -> list[str]:
    data = result.statistics
    targets = [data.names[node] for node in np.flatnonzero(data.targets.any(axis=0))]
    design = f"with interventions on {listed(targets)}" if targets else "without interventions"
    covariates = dict.fromkeys(name.partition("=")[0] for name in data.covariates)
    return [
        f"We analysed {count(data.rows, 'row')} of {len(data.names)} variables in "
        f"{count(len(data.labels), 'condition')}, {design}, using causalrates {__version__}.",
        "The model was a linear Gaussian directed acyclic graph (DAG), without hidden causes or feedback.",
        f"We took {count(result.imputed_cells, 'missing cell')} to be missing at random, and drew them by data "
        "augmentation (Tanner and Wong 1987); tests used the complete rows." * bool(result.imputed_cells),
        f"All variables were adjusted for {listed(covariates)}." if covariates else "",
    ]


def _model(result: Posterior) -> list[str]:
    prior, adaptive, several = result.prior, result.model == "adaptive", len(result.statistics.labels) > 1
    scale = "whose scale was taken from the data" if adaptive else f"with T = {prior.hyperparameters.ridge:g} I"
    interventions = "could be hard, a shift or without effect, and this was averaged over" if adaptive else "was hard"
    sentences = [
        f"DAGs were scored by a BGe marginal likelihood (Geiger and Heckerman 2002) {scale} "
        f"(α_w = d + {prior.strength:g}, α_μ = {prior.mean_strength:g}), and each edge had prior odds of "
        f"{prior.edge_odds:.3g}.",
        f"Each intervention {interventions}." * bool(result.statistics.targets.any()),
        _MEANS[result.means] * several,
    ]
    if result.log_bayes_factor is not None:
        sentences.append("That treatment was chosen by a Bayes factor.")
    if result.knowledge:
        required, forbidden = int(result.knowledge.required.sum()), int(result.knowledge.forbidden.sum())
        sentences.append(f"Background knowledge required {count(required, 'edge')} and forbade {forbidden:,}.")
    if result.curves:
        squares = listed(variable for variable, _ in result.curves)
        sentences.append(f"Variables that followed the square of {squares} were adjusted for it.")
    if tempering := tempering_of(result):
        misfit = "unequal slopes" if tempering.cause == "slopes" else "curvature"
        sentences.append(f"Because of {misfit}, the likelihood was tempered to {tempering.effective_rows:,.0f} rows.")
    return sentences


def _engine(result: Posterior) -> str:
    if result.engine == "exact":
        return "Posterior probabilities were summed exactly over all DAGs (Tian and He 2009)."
    return (
        f"Posterior probabilities were estimated by Markov chain Monte Carlo, with {len(result.graphs.edges_by_run)} "
        f"chains that {'passed' if result.converged else 'did not pass'} the check of convergence "
        f"(largest standard error {result.standard_errors.to_numpy().max():.2g})."
    )


def methods_paragraph(result: Posterior, level: float, samples: int, seed: int, compared: bool, tested: bool) -> str:
    """`compared` and `tested` say whether there was a comparison with controls, and a test of fit."""
    roughly = ", to first order" * (not is_recomputed(result))
    if (~result.statistics.targets.any(axis=1)).sum() > 1:
        batches = ", allowing for the variation between control conditions"
    else:
        batches = ", allowing for batch effects as estimated from the variables that it is unlikely to reach" * (
            result.means != "shared"
        )
    comparisons = (
        f"Each intervention was also compared with the controls by Welch's test{batches}, "
        f"at a false discovery rate of {100 * (1 - level):g}% (Benjamini and Hochberg 1995)."
    )
    sentences = [
        *_data(result),
        *_model(result),
        _engine(result),
        f"We report an edge, or a link of either direction, from a probability of {defaults.SURE}.",
        f"Direct coefficients are posterior medians with {100 * level:g}% credible intervals, over those of "
        f"{samples:,} posterior draws (seed {seed}) that had the edge; total effects are averaged over all draws.",
        f"To assess sensitivity, the prior odds were divided and multiplied by {FACTOR}{roughly}.",
        comparisons * compared,
        _FIT[result.model] * tested,
    ]
    return " ".join(filter(None, sentences))
