"""Mixture studies: how often a confidence set of mixtures keeps each pair of DAGs, and any single one."""
