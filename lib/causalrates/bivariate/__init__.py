"""Two variables (paper A). S1 is X2 → X1, S2 is X1 → X2, S3 has no edge; the intervention is do(X2 = y)."""

from causalrates.lazy import exports

__all__, __getattr__, __dir__ = exports(
    __name__,
    {
        "evidence": "Prior log_evidence log_odds_against log_posterior",
        "simulation": "simulate simulate_paths",
        "structures": "STRUCTURES gamma gamma_inverse gamma_jacobian mle",
        "theory": "best_eta chi_squared_statistics exponent exponent_per_intervention log_odds_variance "
        "observational_limit",
    },
)
