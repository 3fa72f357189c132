"""What an analysis found, in plain words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from causalrates import defaults
from causalrates.analysis.links import Link, expected_false
from causalrates.analysis.next_targets import NextTarget
from causalrates.analysis.responses import NO_PATH, NO_RESPONSE
from causalrates.analysis.sensitivity import FACTOR
from causalrates.analysis.targets import Target
from causalrates.analysis.worth import tempering_of, weakest_sure_link
from causalrates.errors import count, listed
from causalrates.inference.result import Posterior

STRONG = 0.5  # data that can make no weaker correlation sure tell almost nothing
MOST_LISTED, MOST_NAMED = 12, 6  # in a list that is whole, and in one that gives examples


def _agreeing(number: int, one: str, several: str) -> str:
    return one if number == 1 else several


def _unconverged(result: Posterior) -> list[str]:
    if result.converged:
        return []
    return [
        "The sampler has not converged: its chains differ, with standard errors of up to "
        f"{result.standard_errors.to_numpy().max():.2f}. Nothing on which they disagree is called sure. "
        "Give it more work with --effort 10, choose fewer --columns, or --adjust for what moves many variables."
    ]


def _curves(result: Posterior) -> str:
    curves = (
        f"{listed(followers, MOST_NAMED)} {_agreeing(len(followers), 'follows', 'follow')} the square of {variable}"
        for variable, followers in result.curves[:MOST_NAMED]
    )
    return "; ".join(curves) + ("; and more" if len(result.curves) > MOST_NAMED else "")


def _opening(result: Posterior, sure: Sequence[Link]) -> list[str]:
    data = result.statistics
    rows = f"{count(data.rows, 'row')} of {len(data.names)} variables in {count(len(data.labels), 'condition')}"
    found = f"{count(len(sure), 'sure link')} (probability at least {defaults.SURE})" if sure else "no sure link"
    if not result.curves:
        return [f"{rows} support {found}."]
    curves = _agreeing(len(result.curves), "a curved relation", "curved relations")
    return [
        f"{rows} show {curves} and support {found}.",
        f"Curved: {_curves(result)}. The graph has straight-line relations only, with these curves allowed for.",
    ]


def _on_the_rest(links: Sequence[Link], sure: int) -> str:
    unsure, wrong = len(links) - sure, expected_false(links)
    rest = (
        f"The summary graph {'also has' if sure else 'has'} {count(unsure, 'link')} that "
        f"{_agreeing(unsure, 'is', 'are')} only more likely than not. "
    )
    expected = "below 0.1" if wrong < 0.095 else f"{wrong:,.{int(wrong < 10)}f}"
    among = f" among the {len(links):,}" * (len(links) > 1)
    return f"{rest * bool(unsure)}If the model holds, the expected number of false links{among} is {expected}."


def _some(links: Sequence[Link]) -> str:
    """A long list would hide the rest of the headline."""
    return listed(links) if len(links) <= MOST_LISTED else f"{len(links):,}, such as {listed(links[:MOST_NAMED])}"


def headline(result: Posterior, links: Sequence[Link]) -> list[str]:
    """Only what is sure counts as a finding."""
    sure, weakest = [link for link in links if link.is_sure], weakest_sure_link(result)
    sentences = [*_unconverged(result), *_opening(result, sure)]
    if arrows := [link for link in sure if not link.is_open]:
        sentences.append(f"With a sure direction: {_some(arrows)}.")
    if lines := [link for link in sure if link.is_open]:
        sentences.append(f"With the direction open: {_some(lines)}.")
    reach = f"a link needs a partial correlation of about {weakest:.2g} to be sure"
    if weakest > STRONG:
        verdict = "Weaker links are missed" if sure or result.curves else "These data tell almost nothing"
        sentences.append(f"{verdict}: with so few rows {reach}, so a missing link is no evidence of none.")
    elif not sure:
        sentences.append(f"With these rows {reach}.")
    if links:
        sentences.append(_on_the_rest(links, len(sure)))
        sentences.append("Any link may stand for a hidden common cause, which the model cannot see.")
    return sentences


def _with_movement(target: Target) -> str:
    details = [] if target.moved is None else [f"{target.moved:+z.1f} sd".replace("-", "−")]
    details += [f"probability {target.probability:.2f}"] * (target.probability < defaults.SURE)
    return f"{target.name} ({'; '.join(details)})" if details else target.name


def on_interventions(targets: Sequence[Target]) -> list[str]:
    """The failures first."""
    openings = {
        "none": "The intervention seems to have done nothing to",
        "shift": "Shifted, and still following the parents:",
        "hard": "Cut from any parents by a hard intervention:",
        "acted": "Changed by the intervention, though hard and shift cannot be told apart:",
        "assumed": "Taken as hard interventions, without a check:",
    }
    by_kind = {kind: [_with_movement(target) for target in targets if target.kind == kind] for kind in openings}
    return [f"{openings[kind]} {listed(names)}." for kind, names in by_kind.items() if names]


def on_responses(responses: pd.DataFrame) -> list[str]:
    """Where the plain comparison with the controls and the posterior disagree."""
    sentences = []
    for kind, words, meaning in (
        (NO_PATH, "without a likely path from the target", "a missed edge, a batch, an off-target effect, or chance"),
        (NO_RESPONSE, "far below what a sure path predicts", "an edge that points the wrong way, or a batch"),
    ):
        if len(found := responses[responses["disagreement"] == kind]):
            places = listed((found["variable"] + " under " + found["condition"]).tolist(), 3)
            sentences.append(
                f"{count(len(found), 'response')} to interventions {_agreeing(len(found), 'is', 'are')} {words} "
                f"({places}). That may be {meaning}."
            )
    return sentences


def on_the_prior(links: Sequence[Link], sensitivity: pd.DataFrame) -> list[str]:
    fragile = [link for link, robust in zip(links, sensitivity["robust"], strict=True) if link.is_sure and not robust]
    if not fragile:
        return []
    return [f"No longer sure if the prior odds of an edge change {FACTOR}-fold: {listed(fragile, MOST_NAMED)}."]


def on_next_targets(ranked: Sequence[NextTarget], links: Sequence[Link], targets: Sequence[Target]) -> list[str]:
    if not ranked:
        return []
    total, best = sum(link.certainty == "sure link" for link in links), ranked[0]
    equals = [target.name for target in ranked[:3] if round(target.expected, 1) == round(best.expected, 1)]
    settled = f"{round(best.expected, 1):g} of the {total} open directions"
    if round(best.expected, 1) == total:
        settled = _agreeing(total, "the one open direction", "every open direction")
    tried = [target.name for target in targets if target.name in equals]
    again = f" For {' or '.join(tried)}, a target already, it takes a stronger intervention or more rows." * bool(tried)
    return [f"Intervene next on {' or '.join(equals)}: that is expected to settle {settled}.{again}"]


def cautions(result: Posterior) -> list[str]:
    data, notes = result.statistics, list(result.notes)
    if tempering := tempering_of(result):
        cause = "Slopes differ between conditions" if tempering.cause == "slopes" else "Relations are curved"
        notes.append(
            f"{cause}, most of all for {tempering.variable}. So that this misfit does not pass for edges, "
            f"the {data.rows:,} rows count as {tempering.effective_rows:,.0f}."
        )
    if always := [data.names[node] for node in np.flatnonzero(data.targets.all(axis=0))]:
        notes.append(
            f"Set in every row, so taken as hard interventions, with edges into them that show only the prior: "
            f"{listed(always)}. If they were only shifted, do not declare them as targets."
        )
    if len(data.labels) > 1 and not data.targets.any():
        notes.append("No targets were given, so every condition is taken as observational.")
    if result.means == "per-condition" and result.log_bayes_factor is not None:
        notes.append(
            f"Each condition has its own means: the conditions shift more than their targets explain "
            f"(log Bayes factor {result.log_bayes_factor:,.0f})."
        )
    return notes
