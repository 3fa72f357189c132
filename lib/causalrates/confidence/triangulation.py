"""Evidence from several studies: how often each class is retained, against the size of the study."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from causalrates.confidence.geometry import predicted_retention
from causalrates.confidence.sets import confidence_set
from causalrates.data.reduction import dataset_of
from causalrates.data.tables import Selection
from causalrates.errors import InputError
from causalrates.graphs.dags import as_dag, model_string
from causalrates.graphs.enumeration import all_classes
from causalrates.graphs.equivalence import describe, essential_graph
from causalrates.graphs.notations import is_one_dag
from causalrates.graphs.packing import from_parent_masks
from causalrates.names import locate

MOST_TRIANGULATED = 4  # variables without named DAGs; five have 8,782 classes


def triangulate(studies: Sequence[pd.DataFrame], dags: Any = None, level: float = 0.95) -> pd.DataFrame:
    """How often each class of DAGs is retained across observational studies, against their size.

    Args:
        studies: tables of the same variables, in any units. Sizes within a factor of two of a band's smallest
            share the band.
        dags: the DAGs to follow, in any notation of `check_dag`. By default every class, for up to four variables.
        level: of each study's exact confidence set.

    Returns:
        A row for each class and band: `dag`, `cpdag`, the mean size `n`, the share of its `studies` in which it is
        `retained`, and the share `predicted` from the pooled correlations. docs/confidence.md has the method.

    >>> a, noise = np.random.default_rng(0).normal(size=(2, 400))
    >>> frame = pd.DataFrame({"a": a, "b": a + noise})
    >>> triangulate([frame[:200], frame[200:]])[["cpdag", "retained"]].to_numpy().tolist()
    [['no edges', 0.0], ['a -- b', 1.0]]
    """
    if not len(studies):
        raise InputError("Triangulation needs at least one study.")
    reduced = [dataset_of(study, Selection()).statistics for study in studies]
    names = reduced[0].names
    if any(len(study.names) != len(names) for study in reduced):
        raise InputError("Every study must have the same varying columns.")
    reduced = [study.select([locate(name, study.names, "a later study") for name in names]) for study in reduced]
    if dags is None and len(names) > MOST_TRIANGULATED:
        raise InputError(f"With more than {MOST_TRIANGULATED} variables, name the DAGs to follow with dags=.")
    if dags is None:
        rivals = list(from_parent_masks(all_classes(len(names)).first_members))
    else:
        rivals = [as_dag(dag, names) for dag in ([dags] if is_one_dag(dags) else dags)]
    # Studies may differ in their units, so correlations are pooled.
    scatters = np.array([study.moments[0].scatter for study in reduced])
    scales = np.sqrt(np.einsum("sii->si", scatters))
    pooled = np.average(scatters / scales[:, :, None] / scales[:, None], 0, [study.rows for study in reduced])

    records, band = [], 0
    for study in sorted(reduced, key=lambda study: study.rows):
        band = band if study.rows < 2 * band else study.rows
        retained = set(confidence_set(study, level, dags=rivals).table["dag"])
        for rival in rivals:
            text = model_string(rival, names)
            predicted = predicted_retention(pooled, rival, study.rows, level)
            records.append(
                (text, describe(essential_graph(rival), names), band, study.rows, text in retained, predicted)
            )
    each = pd.DataFrame(records, columns=["dag", "cpdag", "band", "n", "retained", "predicted"])
    groups = each.groupby(["dag", "cpdag", "band"])
    return groups.mean().assign(studies=groups.size()).reset_index().drop(columns="band")
