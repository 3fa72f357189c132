"""Worlds: the linear Gaussian model with its assumptions broken, each by a chosen amount."""

from causalrates.models.worlds.graphs import FixedGraph, RandomGraph
from causalrates.models.worlds.rows import Simulated, simulate
from causalrates.models.worlds.settings import WORLDS, World

__all__ = ["WORLDS", "FixedGraph", "RandomGraph", "Simulated", "World", "simulate"]
