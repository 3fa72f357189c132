"""How fast the posterior concentrates, for any DAG and any mix of interventions."""
