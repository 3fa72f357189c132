"""The defaults that Python, the command and the workflow share."""

SEED = 1
LEVEL = 0.95  # of confidence sets and intervals
SAMPLES = 2000  # posterior draws
SURE = 0.95  # the posterior probability from which an edge counts as a finding
MODEL = "adaptive"
