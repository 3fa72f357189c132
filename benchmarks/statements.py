"""Times `statements` beside the listing of all DAGs on six variables, which is the most that can be listed.

    python benchmarks/statements.py [PYTHON]

PYTHON is that of another installation, such as release 0.1.0, whose listing is then timed in place of our own.
"""

import json
import subprocess
import sys

import numpy as np
import pandas as pd

import causalrates as cr
from harness import Measured, Row, best_time, isolated


def frame(variables: int, targets: int) -> pd.DataFrame:
    """1.5 edges a variable; 1,000 observational rows, and 100 for each target."""
    rng, shape = np.random.default_rng(1), (variables, variables)
    weights = np.triu(rng.random(shape) < 3 / (variables - 1), 1) * rng.uniform(0.3, 0.9, shape)
    weights, parts = weights * rng.choice([-1, 1], shape), []
    for target, rows in [(-1, 1000), *((node, 100) for node in range(targets))]:
        is_set = np.arange(variables) == target
        values = (rng.normal(size=(rows, variables)) + 2 * is_set) @ np.linalg.inv(
            np.eye(variables) - weights * ~is_set
        )
        parts.append(pd.DataFrame(values).add_prefix("x").assign(target=f"x{target}" if is_set.any() else ""))
    return pd.concat(parts, ignore_index=True)


def listing(targets: int) -> float:
    """The first call on six variables, with the kernels loaded."""
    len(cr.confidence_set(frame(4, min(targets, 4)), target="target").table)
    table = frame(6, targets)
    return best_time(lambda: cr.confidence_set(table, target="target").table, 0)


def stating(variables: int, targets: int) -> float:
    cr.statements(frame(4, min(targets, 4)), "target")
    table = frame(variables, targets)
    return best_time(lambda: cr.statements(table, "target"), 3 if variables < 18 else 0)


def main(python: str) -> None:
    def listed(by: str, targets: int) -> float:
        runs = (subprocess.check_output([by, __file__, "--listing", str(targets)]) for _ in range(3))
        return min(map(json.loads, runs))

    whose = "Our" if python == sys.executable else "The other installation's"
    for kind, targets in (("observational", 0), ("4 targets", 4)):
        beside = f"{whose} list of the set, d = 6", listed(python, targets)
        if python != sys.executable:
            print(Row(f"Confidence set, d = 6, {kind}", "library", Measured(listed(sys.executable, targets)), *beside))
        for variables in (12, 15, 18):
            ours = Measured(*isolated(stating, variables, targets))
            print(Row(f"All statements, d = {variables}, {kind}", "library", ours, *beside), flush=True)
    print(Row("All statements, d = 18, 18 targets", "library", Measured(*isolated(stating, 18, 18))))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--listing"]:
        print(listing(int(sys.argv[2])))
    else:
        main(sys.argv[1] if len(sys.argv) > 1 else sys.executable)
