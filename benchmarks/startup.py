"""A small report against another checkout: `python -m benchmarks.startup PATH/TO/CHECKOUT`"""

import argparse

from benchmarks.speed import ROOT, in_turns, released_checkout, report

ROUNDS = 11


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released", type=released_checkout)
    checkouts = (ROOT, parser.parse_args().released)
    panel = ROOT / "sample_panels" / "code-review"
    print("| Flags | Ours | The other | Ratio |\n|---|---|---|---|")
    for flags in ([], ["--json", "--fail-under", "0.1"]):
        costs = in_turns(ROUNDS, *(report(checkout, panel, *flags) for checkout in checkouts))
        ours, theirs = (each.seconds for each in costs)
        print(
            f"| {' '.join(flags) or 'None'} | {ours:.3f} s | {theirs:.3f} s | {ours / theirs:.2f} |"
        )


if __name__ == "__main__":
    main()
