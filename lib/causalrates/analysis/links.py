"""The links of the summary graph, and how sure each is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from causalrates.graphs.consensus import clearly_directed, summary_dag
from causalrates.graphs.dags import Dag
from causalrates.graphs.equivalence import essential_graph
from causalrates.inference.result import Posterior

Certainty = Literal["sure edge", "sure link", "not sure"]
CERTAINTIES: tuple[Certainty, ...] = ("sure edge", "sure link", "not sure")


@dataclass(frozen=True)
class Link:
    """A pair that is more likely joined than not, in its likelier direction.

    Attributes:
        probability, reverse: of this edge, and of the opposite one.
        directed: whether this direction has at least 90% of the pair's probability.
        certainty: "sure edge" from a probability of 0.95; "sure link" if only the two directions together
            reach that; else "not sure". Nothing is sure on which the sampler's chains disagree.
        needs_intervention: more of the same data would not direct it, if the most probable DAG is right.
        settled_by: the targets that direct it whichever DAG is true, which are its two ends.
    """

    cause: str
    effect: str
    probability: float
    reverse: float
    directed: bool
    certainty: Certainty
    needs_intervention: bool = False
    settled_by: tuple[str, ...] = ()

    @property
    def joined(self) -> float:
        """The probability of an edge in either direction."""
        return min(self.probability + self.reverse, 1.0)

    @property
    def is_sure(self) -> bool:
        """Whether it counts as a finding."""
        return self.certainty != "not sure"

    @property
    def is_open(self) -> bool:
        """Whether its direction is what is in doubt."""
        return not self.directed or self.certainty == "sure link"

    @property
    def claim(self) -> float:
        """The probability of what `str` shows: the edge, or the link if its direction is open."""
        return self.joined if self.is_open else self.probability

    def __str__(self) -> str:
        return f"{self.cause} {'–' if self.is_open else '→'} {self.effect}"


def summary_graph(result: Posterior) -> tuple[Dag, list[Link]]:
    """The DAG that sums the posterior up, and its links: sure edges, sure links and the rest, each surest first."""
    edges, names = result.edges.to_numpy(), result.names
    graph = summary_dag(edges, result.best_graph, names)
    clear, sure, sure_pairs = clearly_directed(edges), result.sure.to_numpy(), result.sure_pairs.to_numpy()
    best_class = essential_graph(result.best_graph, result.statistics.targets, result.knowledge.fixed_directions)
    links = []
    for cause, effect in np.argwhere(graph).tolist():
        forward, backward = float(edges[cause, effect]), float(edges[effect, cause])
        directed = bool(clear[cause, effect])
        certainty = CERTAINTIES[0 if sure[cause, effect] else 1 if sure_pairs[cause, effect] else 2]
        tied = not directed and bool(best_class[cause, effect] and best_class[effect, cause])
        ends = () if directed else tuple(names[node] for node in sorted((cause, effect)))
        links.append(Link(names[cause], names[effect], forward, backward, directed, certainty, tied, ends))

    def rank(link: Link) -> tuple[int, float, str, str]:
        return CERTAINTIES.index(link.certainty), -round(link.claim, 6), link.cause, link.effect

    return graph, sorted(links, key=rank)


def ends_of(links: Sequence[Link], names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the links' causes, and of their effects."""
    place = {name: index for index, name in enumerate(names)}
    causes, effects = [place[link.cause] for link in links], [place[link.effect] for link in links]
    return np.array(causes, dtype=int), np.array(effects, dtype=int)


def expected_false(links: Sequence[Link]) -> float:
    """How many are expected to be absent or, where an arrow is shown, to point the other way."""
    return sum((max(1 - link.claim, 0.0) for link in links), 0.0)
