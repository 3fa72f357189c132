"""The exact sum over all DAGs, for any local score."""
