"""Compiled kernels' decorators and arithmetic, and random streams."""
