"""The edges of the summary graph, and what would direct those that are open."""

from dataclasses import dataclass

import numpy as np

from causalrates.graphs.dags import Dag
from causalrates.graphs.equivalence import essential_graph
from causalrates.inference.result import Posterior

CLEAR_DIRECTION = 0.9  # the share of a pair's probability at which its direction counts as settled


@dataclass(frozen=True)
class Link:
    """A pair that is more likely joined than not, in its likelier direction."""

    cause: str
    effect: str
    probability: float
    reverse: float  # the probability of the opposite edge
    directed: bool
    needs_intervention: bool = False  # more of the same data would not direct it, if the best DAG is right
    settled_by: tuple[str, ...] = ()  # targets that would direct it

    @property
    def joined(self) -> float:
        return self.probability + self.reverse


def links_of(result: Posterior, graph: Dag) -> list[Link]:
    """Surest first."""
    edges, names = result.edges.to_numpy(), result.names
    best_class = essential_graph(result.best_graph, result.statistics.targets, result.knowledge.fixed_directions)
    links = []
    for cause, effect in np.argwhere(graph).tolist():
        forward, backward = float(edges[cause, effect]), float(edges[effect, cause])
        pair, directed = (min(cause, effect), max(cause, effect)), forward >= CLEAR_DIRECTION * (forward + backward)
        targets = () if directed else tuple(names[node] for node in pair)
        tied = not directed and bool(best_class[cause, effect] and best_class[effect, cause])
        links.append(Link(names[cause], names[effect], forward, backward, directed, tied, targets))
    return sorted(links, key=lambda link: (-round(link.joined, 6), link.cause, link.effect))
