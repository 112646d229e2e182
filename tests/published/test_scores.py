import json

import pandas as pd
import pytest
from scipy.stats import spearmanr

from tests.helpers.panels import as_json


@pytest.mark.parametrize("options", [{}, {"threshold": 0}])
def test_reward_models_against_scikit_learn_and_scipy(shared, options):
    folder = shared / "panels/reward-scores"
    expected = json.loads((shared / "expected/reward-scores.json").read_text())["auc"]
    found, frame = as_json(folder, **options)["scores"], pd.read_csv(folder / "ratings.csv")
    assert {name: each["auc"]["point"] for name, each in found.items()} == pytest.approx(expected)
    for name, each in found.items():
        rho = spearmanr(frame[name], frame["gold"] == "pass").statistic
        assert each["spearman"]["point"] == pytest.approx(rho)
