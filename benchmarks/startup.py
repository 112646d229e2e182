"""A small report against another checkout: `python -m benchmarks.startup PATH/TO/CHECKOUT`"""

import argparse
from statistics import median

from benchmarks.speed import ROOT, released_checkout, report

ROUNDS = 21


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released", type=released_checkout)
    checkouts = (ROOT, parser.parse_args().released)
    panel = ROOT / "sample_panels" / "code-review"
    print("| Flags | Ours | The other | Ratio |\n|---|---|---|---|")
    for flags in ([], ["--json", "--fail-under", "0.1"]):
        processes = [report(checkout, panel, *flags) for checkout in checkouts]
        # A machine's speed drifts, so each run is held against the one beside it.
        rounds = [[each.run().seconds for each in processes] for _ in range(ROUNDS)]
        ours, theirs = map(median, zip(*rounds, strict=True))
        ratio = median(own / other for own, other in rounds)
        print(f"| {' '.join(flags) or 'None'} | {ours:.2f} s | {theirs:.2f} s | {ratio:.2f} |")


if __name__ == "__main__":
    main()
