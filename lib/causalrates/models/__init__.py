"""Generators: the linear model, and exact draws of its statistics."""
