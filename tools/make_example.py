"""Write the example table that `causalrates init` hands out."""

from pathlib import Path

import numpy as np
import pandas as pd

rng = np.random.default_rng(1)
target = np.array([""] * 150 + ["water"] * 50)
noise = rng.normal(size=(5, len(target)))
light = 10 + 2 * noise[0]
sugar = 2 + 0.4 * light + noise[1]
water = np.where(target == "water", 8.0, 5 + noise[2])
growth = 0.7 * sugar + 0.6 * water + noise[3]
height = 20 + 1.5 * growth + 2 * noise[4]
table = pd.DataFrame({"light": light, "sugar": sugar, "water": water, "growth": growth, "height": height})
destination = Path(__file__).resolve().parent.parent / "lib" / "causalrates" / "examples" / "example.csv"
table.round(2).assign(target=target).to_csv(destination, index=False)
