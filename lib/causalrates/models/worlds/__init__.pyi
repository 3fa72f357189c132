from .graphs import FixedGraph, RandomGraph
from .rows import Simulated, simulate
from .settings import WORLDS, World

__all__ = ["WORLDS", "FixedGraph", "RandomGraph", "Simulated", "World", "simulate"]
