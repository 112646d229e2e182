"""Two judges on twelve items, to be dressed up as plausible files."""

import pandas as pd

IDS = [f"q{n}" for n in range(12)]


WORDS = pd.DataFrame(
    {"id": IDS, "gpt": ["pass", "fail"] * 6, "claude": ["pass", "pass", "fail"] * 4}
)


SCORES = pd.DataFrame({"id": IDS, "gpt": [1, 2, 4, 5] * 3, "claude": [2, 4, 5] * 4})


LONG = WORDS.melt("id", var_name="judge", value_name="label")
