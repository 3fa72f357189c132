"""Evidence from several studies: how often each class is retained, against the size of the study."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from causalrates.confidence.geometry import predicted_retention
from causalrates.confidence.sets import confidence_set
from causalrates.data.reduction import dataset_of
from causalrates.data.tables import Selection
from causalrates.errors import InputError
from causalrates.graphs.dags import model_string, parse_dag
from causalrates.graphs.enumeration import all_classes
from causalrates.graphs.equivalence import describe, essential_graph
from causalrates.graphs.packing import from_parent_masks
from causalrates.names import locate

MOST_TRIANGULATED = 4  # variables without named DAGs; five have 8,782 classes


def triangulate(
    studies: Sequence[pd.DataFrame], dags: Sequence[str] | None = None, level: float = 0.95
) -> pd.DataFrame:
    """For observational studies of the same variables, a row per class and band of sizes.

    Sizes within a factor of two of a band's smallest share the band. `retained` is the share of its
    studies whose exact confidence set holds the class, and `predicted` what the pooled correlations imply.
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
        rivals = [parse_dag(dag, names) for dag in dags]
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
