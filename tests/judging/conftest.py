import pytest

from tests.helpers.files import lines
from tests.helpers.judges import KEY
from tests.helpers.model_server import model_server


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("TEST_KEY", KEY)
    with model_server() as running:
        yield running


@pytest.fixture
def arguments(write, tmp_path):
    def build(judges, items):
        rows = [
            {"id": n, "input": "Q", "gold": "pass", **(i if isinstance(i, dict) else {"output": i})}
            for n, i in enumerate(items)
        ]
        return [
            write("items.jsonl", lines(rows)),
            "--judges",
            write("j.toml", judges),
            "--rubric",
            write("r.md", "Judge."),
            "--out",
            tmp_path / "out",
        ]

    return build
