"""Known graphs and background knowledge, in other tools' formats."""

from causalrates.reading.graphs.files import read_graph, read_named_graph
from causalrates.reading.graphs.knowledge import read_knowledge

__all__ = ["read_graph", "read_knowledge", "read_named_graph"]
