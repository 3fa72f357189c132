"""Markov chains over DAGs, for more variables than the exact sum can take. See docs/methods.md."""
