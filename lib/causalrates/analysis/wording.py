"""What an analysis found, in plain words."""

from collections.abc import Sequence
from itertools import compress

from causalrates import defaults
from causalrates.analysis.links import Link
from causalrates.errors import count, listed
from causalrates.inference.result import Posterior


def headline(result: Posterior, found: Sequence[Link]) -> list[str]:
    data, directed = result.statistics, sum(link.directed for link in found)
    opening = f"{count(data.rows, 'row')} of {len(data.names)} variables in {count(len(data.labels), 'condition')}"
    if not found:
        return [f"{opening} support no edge: every pair is more likely apart than joined."]
    sentences = [
        f"{opening} support {count(len(found), 'edge')}: "
        f"{directed} with a clear direction, and {len(found) - directed} without."
    ]
    if strong := [f"{link.cause} → {link.effect}" for link in found if link.probability >= defaults.SURE]:
        sentences.append(f"With a probability of at least {defaults.SURE}: {listed(strong)}.")
    return sentences


def cautions(result: Posterior) -> list[str]:
    data, notes = result.statistics, list(result.notes)
    if always := list(compress(data.names, data.targets.all(axis=0).tolist())):
        notes.append(f"Set in every row, so that edges into them show only the prior: {listed(always)}.")
    if len(data.labels) > 1 and not data.targets.any():
        notes.append("No targets were given, so every condition is taken as observational.")
    if result.means == "per-condition" and result.log_bayes_factor is not None:
        notes.append(
            f"Each condition has its own means: the conditions shift more than their targets explain "
            f"(log Bayes factor {result.log_bayes_factor:,.0f})."
        )
    return notes
