"""Data from a known DAG with one planted fault, and the place of that fault."""

from typing import NamedTuple

import numpy as np
import pandas as pd

KINDS = ("missing edge", "slopes", "noise", "curvature", "knowledge")


class Planted(NamedTuple):
    frame: pd.DataFrame
    dag: np.ndarray  # that the user believes in
    place: tuple  # variable, other variable, condition
    forbidden: list


def planted(rng, kind, variables=6, rows=300, degrees=np.inf):
    """Two batches without a target, and a hard intervention on each of two variables. `kind` may be None."""
    names = [f"x{index}" for index in rng.permutation(variables)]
    dag = np.triu(rng.random((variables, variables)) < 2.4 / (variables - 1), 1)
    cause, effect = np.sort(rng.choice(variables, 2, replace=False))
    dag[cause, effect] = True
    weights = dag * rng.uniform(0.4, 0.9, dag.shape) * rng.choice([-1, 1], dag.shape)
    targets = {"first": None, "second": None} | dict(
        zip(["drug", "knockout"], rng.permutation(variables), strict=False)
    )
    odd = rng.choice([label for label, target in targets.items() if target != effect])
    frames = []
    for label, target in targets.items():
        noise = rng.normal(size=(rows, variables)) if degrees == np.inf else rng.standard_t(degrees, (rows, variables))
        table = np.zeros((rows, variables))
        for node in range(variables):
            is_odd = node == effect and label == odd
            table[:, node] = table @ weights[:, node] + noise[:, node] * (1.6 if is_odd and kind == "noise" else 1)
            if is_odd and kind == "slopes":
                table[:, node] -= weights[cause, effect] * table[:, cause]
            if node == effect and kind == "curvature":
                table[:, node] += 0.25 * (table[:, cause] / table[:, cause].std()) ** 2
            if node == target:
                table[:, node] = 1.5 + noise[:, node]
        frames.append(
            pd.DataFrame(table, columns=names).assign(condition=label, target="" if target is None else names[target])
        )
    believed, pair = dag.copy(), (names[cause], names[effect])
    believed[cause, effect] = kind != "missing edge"
    place = (pair[1], None, odd) if kind in ("slopes", "noise") else (pair[1], pair[0], None)
    frame = pd.concat(frames, ignore_index=True)
    return Planted(frame, believed, place, [pair, pair[::-1]] if kind == "knowledge" else [])


def names_the_place(faults, kind, place):
    """Whether the first fault is the planted one. A pair may be named in either order."""
    if not faults or faults[0].kind != kind:
        return False
    return {faults[0].variable, faults[0].other} == set(place[:2]) and faults[0].condition == place[2]
