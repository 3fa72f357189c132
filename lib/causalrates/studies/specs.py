"""A study's settings, with defaults, split by the step that reads them. The split decides what an edit reruns."""

from collections.abc import Mapping
from typing import Any

Spec = dict[str, Any]

_DEFAULTS: dict[str, Spec] = {
    "bivariate": {"w": 0.0, "variances": [1, 1], "intervention_value": 1.5, "eta": [1], "prior": {}},
    "retention": {"level": 0.95, "calibration": "exact"},
    "graph": {"conditions": [{}], "prior": {}},
}
_EVALUATION_ONLY = ("prior", "level", "calibration", "rivals")
_SIZE = ("replicates", "shards")


def resolve(section: str, name: str, given: Mapping[str, Any], seed: int, scale: float = 1.0) -> Spec:
    kind = given.get("kind", "bivariate")
    spec = {"kind": kind, "study": f"{section}/{name}", "seed": int(seed), **_DEFAULTS[kind], **given}
    spec["replicates"] = max(2, round(spec["replicates"] * scale))
    spec["sample_sizes"] = sorted(int(size) for size in spec["sample_sizes"])
    if kind == "bivariate" and not isinstance(spec["eta"], list):
        spec["eta"] = [spec["eta"]]
    if kind == "retention":
        spec.setdefault("rivals", list(spec["models"]))
        if "mixture" not in spec:
            spec.setdefault("truths", list(spec["models"]))
    return spec


def for_evaluation(spec: Spec) -> Spec:
    return {key: value for key, value in spec.items() if key not in _SIZE}


def for_simulation(spec: Spec) -> Spec:
    design = {key: value for key, value in spec.items() if key not in _SIZE + _EVALUATION_ONLY}
    if "models" in design:
        simulated = design["mixture"]["components"] if "mixture" in design else design["truths"]
        design["models"] = {name: design["models"][name] for name in simulated}
    return design


def grid(values: Any) -> list[float]:
    """A number, a list, or {from, to, count} for evenly spaced values.

    >>> grid({"from": 0, "to": 1, "count": 3}), grid(2)
    ([0.0, 0.5, 1.0], [2.0])
    """
    if isinstance(values, Mapping):
        step = (values["to"] - values["from"]) / (values["count"] - 1)
        return [round(values["from"] + step * index, 12) for index in range(int(values["count"]))]
    return [float(value) for value in (values if isinstance(values, list) else [values])]
