"""A small report against a release, and against importing pandas:

`python -m benchmarks.startup PATH/TO/CHECKOUT`
"""

import argparse
import sys
from statistics import median

from benchmarks.speed import ROOT, Process, released_checkout, report

ROUNDS = 21


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released", type=released_checkout)
    checkouts = (ROOT, parser.parse_args().released)
    panel = ROOT / "sample_panels" / "code-review"
    pandas = Process([sys.executable, "-c", "import pandas"])
    print("| Flags | Ours | Over the release | Over importing pandas |\n|---|---|---|---|")
    for flags in ([], ["--json", "--fail-under", "0.1"]):
        processes = [*(report(checkout, panel, *flags) for checkout in checkouts), pandas]
        # A machine's speed drifts, so each run is held against those beside it.
        rounds = [[each.run().seconds for each in processes] for _ in range(ROUNDS)]
        ratios = (f"{median(each[0] / each[side] for each in rounds):.2f}" for side in (1, 2))
        ours = median(each[0] for each in rounds)
        print(f"| {' '.join(flags) or 'None'} | {ours:.2f} s | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main()
