"""Agreement within groups of raters, such as a vendor's models, and between them."""

from dataclasses import dataclass

from judgecheck_core.analysis.sections.agreement import agreement
from judgecheck_core.analysis.sections.pairs import mean_or_none, usable
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.results import Unavailable


@dataclass(frozen=True)
class Groups:
    """Agreement within groups of raters, against agreement between them."""

    members: dict[str, list[str]]
    """The raters in each group."""
    ungrouped: list[str]
    """The raters in none."""
    within_pairs: int
    """The pairs of raters from one group."""
    between_pairs: int
    """The pairs of raters from two groups."""
    within_kappa: float | None
    """The mean kappa within groups."""
    between_kappa: float | None
    """The mean kappa between groups."""
    delta: float | None
    """Within, less between."""
    reason: str | None = None
    """Why a figure here is None."""


@once
def groups(analysis: Analysis) -> Groups | Unavailable:
    """Whether raters of one group agree more with each other than with the rest."""
    view, pairs = (
        analysis.view,
        usable(agreement(analysis).pairwise_kappa, analysis.view.drops_abstentions),
    )
    names = view.panel.rater_names
    stated = {name.casefold(): group for name, group in view.settings.groups.items()}
    of = {n: stated[n.casefold()] for n in names if n.casefold() in stated}
    if stated and not stated.keys() & {name.casefold() for name in view.uploaded.rater_names}:
        raise InputError(flag("groups") + f" names none of the raters: {', '.join(names[:20])}.")
    of = of if stated else {n: view.panel.vendors[n] for n in names if n in view.panel.vendors}
    if not of:
        return Unavailable("a group for each rater (" + flag("groups") + ", or a vendor column)")
    named = [p for p in pairs if p.a in of and p.b in of and p.kappa is not None]
    within = [pair.kappa for pair in named if of[pair.a] == of[pair.b]]
    between = [pair.kappa for pair in named if of[pair.a] != of[pair.b]]
    inside, across = mean_or_none(within), mean_or_none(between)
    delta = None if inside is None or across is None else inside - across
    return Groups(
        {group: [n for n in of if of[n] == group] for group in sorted(set(of.values()))},
        [name for name in names if name not in of],
        len(within),
        len(between),
        inside,
        across,
        delta,
        f"no pair {'between groups' if within else 'within a group'}" if delta is None else None,
    )
