"""A small report against another checkout: `python -m benchmarks.startup PATH/TO/CHECKOUT`"""

import compileall
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[1]
ROUNDS = 15


def seconds(checkout: Path, flags: list[str]) -> float:
    panel = str(ROOT / "sample_panels" / "code-review")
    command = [sys.executable, "-m", "judgecheck_core", "report", panel, *flags]
    start = time.perf_counter()
    subprocess.run(command, cwd=checkout, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    checkouts = (ROOT, Path(sys.argv[1]))
    for checkout in checkouts:
        compileall.compile_dir(checkout / "judgecheck_core", quiet=1)
    print("| Flags | Ours | The other | Ratio |\n|---|---|---|---|")
    for flags in ([], ["--json", "--fail-under", "0.1"]):
        # In turns, so that a busy moment falls on both.
        rounds = [[seconds(checkout, flags) for checkout in checkouts] for _ in range(ROUNDS)]
        ours, theirs = map(median, zip(*rounds, strict=True))
        print(
            f"| {' '.join(flags) or 'None'} | {ours:.3f} s | {theirs:.3f} s | {ours / theirs:.2f} |"
        )


if __name__ == "__main__":
    main()
