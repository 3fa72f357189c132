"""Which variable to intervene on next, by the number of open directions that this would settle."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causalrates.analysis.links import Link, ends_of
from causalrates.analysis.presence import directions_in
from causalrates.graphs.dags import Edge, from_edges
from causalrates.graphs.orientation import Pattern
from causalrates.inference.draws import ModelDraws

MOST_OUTCOMES = 32  # of one intervention: the likeliest ways for its links to point


@dataclass(frozen=True)
class NextTarget:
    """What an intervention on one variable would settle, given enough rows.

    Attributes:
        expected: the number of open links, averaged over the posterior.
        own: the open links at the target, which it settles whatever it shows.
    """

    name: str
    expected: float
    own: tuple[str, ...]


def _pattern(links: Sequence[Link], edges: Sequence[Edge], variables: int) -> Pattern:
    """The summary graph, with a line for each sure link whose direction may follow from that of another."""
    doubtful = [edge for link, edge in zip(links, edges, strict=True) if link.certainty != "sure edge"]
    pattern = Pattern.of(from_edges(edges, variables) | from_edges(doubtful, variables).T)
    for link, edge in zip(links, edges, strict=True):
        if not link.is_sure:
            pattern.drop_line(*edge)
    # If a rule applies already and the link is open nonetheless, the data doubt that rule's premise.
    for a, b in [line for line in pattern.lines_at(range(variables)) if pattern.is_compelled(*line)]:
        pattern.drop_line(a, b)
    return pattern


def next_targets_of(models: ModelDraws, links: Sequence[Link]) -> list[NextTarget]:
    """The ends of the sure links whose direction is open, best first.

    An intervention shows which way its target's links point, and Meek's rules then direct others
    (He and Geng 2008). The draws say how likely each outcome is.
    """
    causes, effects = ends_of(links, models.names)
    edges, found = list(zip(causes.tolist(), effects.tolist(), strict=True)), []
    is_open = np.array([link.certainty == "sure link" for link in links], dtype=bool)
    pattern, directions = _pattern(links, edges, len(models.names)), directions_in(models, links)
    for node in np.union1d(causes[is_open], effects[is_open]).tolist():
        own = np.flatnonzero(is_open & ((causes == node) | (effects == node))).tolist()
        as_bytes = np.ascontiguousarray(directions[:, own]).view(f"V{len(own)}").ravel()
        _, examples, counts = np.unique(as_bytes, return_index=True, return_counts=True)
        likeliest, following = np.argsort(-counts, kind="stable")[:MOST_OUTCOMES], []
        for outcome in directions[examples[likeliest]]:
            after = pattern.copy()
            for index in own:
                after.drop_line(*edges[index])
            following.append(len(after.direct(edges[index][:: outcome[index]] for index in own if outcome[index])))
        expected = len(own) + float(np.average(following, weights=counts[likeliest]))
        found.append(NextTarget(models.names[node], expected, tuple(str(links[index]) for index in own)))
    return sorted(found, key=lambda target: (-round(target.expected, 1), -len(target.own), target.name))
