"""Many-variable studies: how fast the posterior over all DAGs concentrates."""
