"""What a run may spend, and what it has spent."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Caps:
    calls: int | None = None
    spend: float | None = None


class Account:
    """In memory, for one command. A saved run keeps its own on disk, over every start."""

    def __init__(self, caps: Caps) -> None:
        self._caps = caps
        self.calls_made, self.spent = 0, 0.0

    def caps(self) -> Caps:
        """Asked before every attempt, since the user may change them meanwhile."""
        return self._caps

    def stop_requested(self) -> bool:
        return False

    def begin(self, most: float) -> int:
        """An attempt is about to be made, and may cost this much. Returns its number."""
        self.calls_made += 1
        return self.calls_made

    def end(self, attempt: int, cost: float) -> None:
        self.spent += cost


def spending(spent: float, unpriced: list[str]) -> str:
    """`unpriced` are the judges without prices that calls were made to."""
    if not unpriced:
        return f"${spent:,.4f} spent"
    known = f"${spent:,.4f} spent, and an" if spent else "An"
    return f"{known} unknown amount spent on {', '.join(unpriced)}, for want of prices"
