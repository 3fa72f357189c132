"""Every figure of the default run: who draws it, from which studies, and its caption.

The workflow imports this, so it stays light. A figure is drawn by the function of its name in its module.
"""

from typing import NamedTuple

A, B, BEYOND = "Paper A", "Paper B", "Beyond the papers"
_RATES = ("rates_s1", "rates_s1_gentle", "rates_s2", "rates_s2_unequal")


class Entry(NamedTuple):
    topic: str
    module: str
    studies: tuple[str, ...]
    caption: str

    @property
    def full_caption(self) -> str:
        """For the file beside the figure, where no heading names the paper."""
        return f"{self.topic}. {self.caption}"


FIGURES = {
    "exponents": Entry(
        A, "exponents", _RATES,
        "Figure 1. The exponents D12 and D21 against the observational share η. Lines are theory, points are "
        "fitted to simulation (their errors are smaller than the symbols), and a star marks an inner maximum.",
    ),
    "independence_observational": Entry(
        A, "independence", ("independence_observational",),
        "Figure 2. Without an edge, the doubt 1 − P(S3) falls as the inverse square root of n. Points are medians, "
        "and the line is the median by quadrature, with nothing fitted. Bands hold 50% and 90% of replicates, and "
        "the thin line is one growing data set.",
    ),
    "odds_chi_squared": Entry(
        A, "independence", ("independence_observational", "independence_mixed"),
        "Figure 3. The statistic of Remark 4 tends to χ² on one degree of freedom once its constants are corrected, "
        "and not as printed (a). Our extension to interventions does so too (b). The Kolmogorov distance falls only "
        "as the fourth root of N (c).",
    ),
    "concentration": Entry(
        A, "concentration", ("concentration_s1", "concentration_s2"),
        "Figure 4. The log odds against the true structure fall linearly in N. Points are medians and bars hold 90% "
        "of replicates. Bands are the predicted 90% range at finite N, dashed lines are −N·D alone, and each thin "
        "line is one growing data set.",
    ),
    "independence_mixed": Entry(
        A, "independence", ("independence_mixed",),
        "Figure 5. Interventions leave the polynomial rate under S3 as it is. Points are medians, and lines the "
        "median by quadrature. Bands hold 50% and 90% of replicates, and each thin line is one growing data set.",
    ),
    "direction_odds": Entry(
        A, "concentration", ("direction_misled", "direction_bge", "direction_s1", "direction_s2"),
        "Figure 6. On observational data the odds of the two directions tend to a constant that the priors set. It "
        "favours the wrong direction in a and d, and under the BGe prior it is 1 at every n. The priors are ours: a "
        "has the shapes (4, 2.5, 2.5, 3), and c and d have (3, 2, 4, 2.5) with β = 0.7 and λ = 2.",
    ),
    "exponents_per_intervention": Entry(
        A, "exponents", _RATES,
        "Figure 7. The exponent per interventional sample, D/(1 − η), rises with the observational share. Lines "
        "are theory and points are fitted to simulation.",
    ),
    "fitted_rates": Entry(
        BEYOND, "exponents", (*_RATES, "independence_observational", "independence_mixed"),
        "Fitted rates against theory, over η and four sets of parameters, with 95% intervals.",
    ),
    "many_variable_rates": Entry(
        BEYOND, "many_variables", ("graph_four", "graph_six", "graph_empty", "graph_observed"),
        "Many variables. Fitted exponents of each true edge and of the closest rival against theory, their "
        "relative errors with 95% intervals, and Remark 5 extended: the odds against the true class fall as the "
        "inverse square root of N (medians, with bands that hold 50% of replicates).",
    ),
    "sample_size": Entry(
        BEYOND, "concentration", ("sample_size_s1", "sample_size_s2"),
        "The exponent is no sample-size formula. Points are the share of repeats in which the truth reaches 0.95, at "
        "w = 0.5, unit variances and y = 1.5. Lines are that share by quadrature. Open triangles mark N = log(19)/D, "
        "and filled ones the N at which 90% of repeats succeed.",
    ),
    "retention_matrix": Entry(
        B, "retention", ("retention_matrix",),
        "Table 1 and Figure 1. The percentage of 95% confidence sets that retain each of the twelve models, at n = "
        "100 and weights of 0.25. Lines divide the Markov classes. The numbering is ours. The CSV has the noncentral "
        "χ² prediction for each cell.",
    ),
    "local_geometry": Entry(
        B, "geometry", ("retention_matrix",),
        "Near the empty graph, models 1 and 5 cross at an angle, while models 1 and 2 touch; a mixture of the last "
        "two lies between them. Dots are sample correlations of 100 rows from model 1 with weights of 0.25 (the "
        "star). In c, the divergence of model 1 from a rival, and of the mixture from model 1, falls as the "
        "signal δ to the power 2c.",
    ),
    "retention_by_decay": Entry(
        B, "retention", ("decay_three", "decay_four"),
        "With a signal of n to the power −r, a rival of order c is retained at the nominal rate beyond r = 1/(2c). "
        "Lines are the noncentral χ² prediction, and points are simulation.",
    ),
    "mixture_retention": Entry(
        B, "decays", ("mixture_retention",),
        "Figure 5. Retention under a mixture of models 1 and 2 whose minor weight θ shrinks with n. The main "
        "component is safe at every signal only if θ shrinks faster than the inverse square root of n. Lines are "
        "the noncentral χ² prediction, and points are simulation.",
    ),
    "mixture_simplex": Entry(
        B, "mixtures", ("mixture_simplex",),
        "Figure 6. Retention over mixtures of models 1, 2 and 5, at n = 100 and weights of 0.25. Each corner is one "
        "pure model. Colours are simulation, and contours are the noncentral χ² prediction.",
    ),
    "mixture_coverage": Entry(
        BEYOND, "mixture_sets", ("mixture_sets",),
        "Confidence sets of mixtures of two DAGs, with the weight θ unknown, on 300 rows. The guarded set holds the "
        "true pair at least 95% of the time at every signal; the χ² set falls short when the signal is weak (a, b). "
        "A wrong pair, models 1 and 9, is rejected as the signal grows (c, d). Bars are 95% intervals.",
    ),
    "mixture_or_single": Entry(
        BEYOND, "mixture_sets", ("mixture_or_single",),
        "When a mixture can be told from a single DAG, at the 5% level, with half of the rows from each model. The "
        "covariance alone rules out every DAG that lacks an edge, but never a complete one. That takes the fourth "
        "moments, and a stronger signal. Models that touch (b) need more "
        "signal than models that cross (a). At δ = √2 the covariance in b is exactly that of a chain. Lines join "
        "simulated points, and bars are 95% intervals.",
    ),
    "coverage": Entry(
        BEYOND, "sample_sizes", ("coverage_3", "coverage_5", "coverage_10"),
        "How often a nominal 95% set holds the true chain on d variables. Lines come from the exact null law; points "
        "are simulation, with 95% intervals. The two panels have different scales.",
    ),
    "triangulation": Entry(
        B, "sample_sizes", ("triangulation",),
        "Section 7. The share of studies of each size that retain each Markov class when model 1 is true. Lines are "
        "the noncentral χ² prediction, and points are simulation. The four transversal classes nearly coincide.",
    ),
}  # fmt: skip

PAPER_STUDIES = tuple(dict.fromkeys(name for figure in FIGURES.values() for name in figure.studies))
