"""The two papers' claims and figures."""
