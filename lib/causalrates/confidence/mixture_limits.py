"""The range over which the coverage of confidence sets of mixtures has been checked."""

LEAST_ROWS, MOST_ROWS = 100, 100_000
LEAST_WEIGHT = 0.1  # of a component, by default
LEAST_COMPONENT_ROWS = 30  # a DAG that made only a handful of rows is rejected far too often
