"""Whole processes side by side: `python -m benchmarks.speed PATH/TO/CHECKOUT`

The checkout is of the released version. `--peer` names the command of judgecheck 0.2.0 from PyPI,
installed in an environment of its own.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from judgecheck_core.stats.simulate import binary_confusion, simulate_votes

ROOT = Path(__file__).parents[1]
FLAGS = ("--intervals", "--json")
LABELS = np.array(["FP", "TP"])


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


@dataclass(frozen=True)
class Process:
    command: Sequence[str | Path]
    # `python -m` looks here first, so this decides whose code runs.
    checkout: Path = ROOT

    def run(self) -> Cost:
        start = time.perf_counter()
        with subprocess.Popen(self.command, cwd=self.checkout, stdout=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"{self.command} failed")
        return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9)


def report(checkout: Path, panel: Path, *flags: str) -> Process:
    # As pip does, so that no side compiles its source on each run.
    compileall.compile_dir(checkout / "judgecheck_core", quiet=1)
    return Process([sys.executable, "-m", "judgecheck_core", "report", panel, *flags], checkout)


def released_checkout(path: str) -> Path:
    """Without this check, a mistyped path would measure the installed code against itself."""
    if not Path(path, "judgecheck_core", "__main__.py").is_file():
        raise argparse.ArgumentTypeError(f"{path} is no checkout of judgecheck")
    return Path(path).resolve()


def in_turns(rounds: int, *processes: Process) -> list[Cost]:
    """The best time and the peak memory of each. In turns, a busy moment falls on all."""
    costs = [[process.run() for process in processes] for _ in range(rounds)]
    return [
        Cost(min(each.seconds for each in own), max(each.gigabytes for each in own))
        for own in zip(*costs, strict=True)
    ]


def write_panel(
    folder: Path, raters: int, items: int, as_csv: bool, per_item: int | None = None
) -> None:
    rng = np.random.default_rng(0)
    confusions = np.array([binary_confusion(*rng.uniform(0.7, 0.92, 2)) for _ in range(raters)])
    grid, truth = simulate_votes(confusions, np.array([0.4, 0.6]), items, rng=rng, correlation=0.2)
    if per_item:
        grid[rng.random(grid.shape).argsort(axis=1) >= per_item] = -1
    ids = pd.Index([f"item-{n}" for n in range(items)])
    rows, columns = np.nonzero(grid >= 0)
    names = pd.Index([f"judge-{n}" for n in range(raters)])
    ratings = pd.DataFrame(
        {"findingId": ids[rows], "rater": names[columns], "label": LABELS[grid[rows, columns]]}
    )
    known = pd.DataFrame({"findingId": ids, "label": LABELS[truth]})
    folder.mkdir()
    if as_csv:
        ratings.to_csv(folder / "ratings.csv", index=False)
        known.to_csv(folder / "truth.csv", index=False)
        return
    for rater, own in ratings.groupby("rater"):
        own.drop(columns="rater").to_json(folder / f"{rater!s}.jsonl", orient="records", lines=True)
    (folder / "truth.json").write_text(json.dumps({"verdicts": known.to_dict("records")}))


def show(size: str, ours: Cost, against: str, theirs: Cost, target: str = "") -> None:
    ratio = ours.seconds / theirs.seconds
    print(f"| {size} | {ours} | {against}: {theirs} | {ratio:.3g} | {target} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released", type=released_checkout)
    parser.add_argument("--peer", help="Also measure small panels against it.")
    parser.add_argument("--crowd", action="store_true", help="Also measure 800 sparse raters.")
    asked = parser.parse_args()
    print("| Raters × items | Ours | Against | Ratio of times | Target |\n|---|---|---|---|---|")
    # Written by another process, since a child inherits its parent's peak memory.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as writer:

        def panel(raters: int, items: int, per_item: int | None = None, csv: bool = True) -> Path:
            folder = Path(scratch, f"{raters}x{items}")
            writer.submit(write_panel, folder, raters, items, csv, per_item).result()
            return folder

        def both(folder: Path) -> list[Process]:
            return [report(each, folder, *FLAGS, "--no-items") for each in (ROOT, asked.released)]

        large = panel(10, 1_000_000)
        reading = "import pandas, sys; pandas.read_csv(sys.argv[1])"
        reader = Process([sys.executable, "-c", reading, large / "ratings.csv"])
        ours, released, read = in_turns(3, *both(large), reader)
        show("10 × 1,000,000", ours, "released", released)
        show("10 × 1,000,000", ours, "read_csv", read, "At most 6")

        few, many = both(panel(30, 500)), both(panel(300, 500))
        ours_few, released_few, ours_many = in_turns(3, *few, many[0])
        show("300 × 500", ours_many, "30 × 500", ours_few, "At most 10")
        show("30 × 500", ours_few, "released", released_few)
        show("300 × 500", ours_many, "released", many[1].run())

        if asked.crowd:
            ours, released = in_turns(2, *both(panel(800, 20_000, per_item=5)))
            show("800 × 20,000", ours, "released", released)
        for raters, items in ((7, 200), (12, 500)) if asked.peer else ():
            folder = panel(raters, items, csv=False)
            (ours,) = in_turns(5, report(ROOT, folder, *FLAGS))
            peer = Process([asked.peer, "report", folder, *FLAGS], Path.cwd())
            show(f"{raters} × {items}", ours, "judgecheck 0.2.0", peer.run())


if __name__ == "__main__":
    main()
