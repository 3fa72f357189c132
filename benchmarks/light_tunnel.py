"""Plans from small pilots of the light tunnel, replayed on its real rows: light_tunnel.py FOLDER

FOLDER holds the files of lt_interventions_standard_v1 (Gamella, Peters and Bühlmann 2025).
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from causalrates import plan, posterior

COLOURS = ["red", "green", "blue"]
VARIABLES = [*COLOURS, "current", "ir_1", "vis_1", "ir_2", "vis_2"]
PILOT_ROWS, PILOTS, REPEATS = 100, 6, 400


def main(folder: Path) -> None:
    truth = pd.read_csv(folder / "adjacency_lt_standard.csv", index_col=0) > 0
    print("| Variables | Pilot | Pairs | Samples (none, red, green, blue) | Promised | Observed | Confidently wrong |")
    print("|--:|--:|--:|---|--:|--:|--:|")
    for size in (4, 6, 8):
        names = VARIABLES[:size]
        files = {"": "reference"} | {colour: f"{colour}_mid" for colour in COLOURS}
        pools = {
            target: pd.read_csv(folder / f"uniform_{name}.csv")[names].assign(target=target)
            for target, name in files.items()
        }
        experiments = [{"cost": 1, "max_samples": 5000}] + [
            {
                "target": each,
                "value": pools[each][each].mean(),
                "spread": pools[each][each].std(),
                "cost": 5,
                "max_samples": 500,
            }
            for each in COLOURS
        ]
        for number in range(PILOTS):
            rng = np.random.default_rng(number)
            pilot = pools[""].sample(PILOT_ROWS, random_state=rng)
            belief = posterior(pilot, "target")
            joined = belief.edges + belief.edges.T
            # The experimenter asks about the colours' edges that the pilot shows.
            pairs = [(colour, name) for colour in COLOURS for name in names[3:] if joined.at[colour, name] >= 0.95]
            found = plan(belief, experiments, edges=pairs, replicates=5000)
            assert all(truth.at[pair] for pair in pairs)
            unused = pools | {"": pools[""].drop(pilot.index)}
            weakest = []
            for _ in range(REPEATS):
                more = [unused[row.target].sample(row.samples, random_state=rng) for row in found.table.itertuples()]
                edges = posterior(pd.concat([pilot, *more]), "target").edges
                weakest.append(min(edges.at[pair] for pair in pairs))
            observed, wrong = np.mean(np.array(weakest) >= 0.95), np.mean(np.array(weakest) <= 0.05)
            shares = " | ".join(f"{share:.2f}" for share in (found.power.estimate, observed, wrong))
            samples = ", ".join(map(str, found.table["samples"]))
            print(f"| {size} | {number + 1} | {len(pairs)} | {samples} | {shares} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
