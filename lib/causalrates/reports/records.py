"""Tables as they stand in summary.json."""

import math
from typing import Any

import pandas as pd


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """A dictionary for each row, with None for what is missing or infinite, since JSON has neither."""
    table = table.replace(math.inf, math.nan)
    return table.astype(object).where(table.notna(), None).to_dict("records")
