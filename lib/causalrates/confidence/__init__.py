"""Likelihood-ratio confidence sets of DAGs, and their geometry."""
