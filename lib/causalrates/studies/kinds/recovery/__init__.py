"""Recovery studies: several methods on the same simulated experiments, in worlds that break the assumptions."""
