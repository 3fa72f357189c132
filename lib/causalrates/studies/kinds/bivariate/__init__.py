"""Two-variable studies: how fast the posterior of paper A concentrates."""
