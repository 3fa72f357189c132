"""The exact posterior over all DAGs."""
