"""The columns of a recovery study's tables."""

# Means over the replicates in which they are defined.
MEANS = (
    "shd",
    "class_shd",
    "precision",
    "recall",
    "adjacency_precision",
    "adjacency_recall",
    "average_precision",
    "brier",
    "sure",
    "sure_wrong",
    "set_coverage",
    "converged",
    "seconds",
)
# One total over another. Each replicate counts in proportion to its edges or its intervals.
SHARES = {
    "sure_wrong_share": ("sure_wrong", "sure"),
    "effect_coverage": ("effects_covered", "effects"),
    "zero_coverage": ("zeros_covered", "zeros"),
}
COUNTS = ("answered", "failures", "timeouts")
BIN_COUNTS = ("bin_pairs", "bin_probability", "bin_edges")  # each followed by the number of its bin
ALL_WORLDS = "(all)"

_LABELS = ("world", "method", "rows", "targets", "cell", "replicate", "replicates", "outcome", "baseline")
_VALUES = ("difference", "std_error", "mean", "deviation", "median", "pairs", "probability", "frequency")
RESERVED = frozenset(
    [
        *_LABELS,
        *_VALUES,
        "bin_from",
        "bin_to",
        *MEANS,
        *SHARES,
        *COUNTS,
        *(name for pair in SHARES.values() for name in pair),
    ]
)
