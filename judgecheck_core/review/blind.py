"""What an annotator may see of an item before answering."""

import re

from judgecheck_core.analysis.sections.items import fields_of
from judgecheck_core.model.panel import Panel
from judgecheck_core.readers.names import NAMES, RATER_LIKE, plain

_TELLING = re.compile(
    r"label|verdict|vote|score|majority|consensus|agree|confidence|reasoning|rationale"
)


def shown_fields(panel: Panel, chosen: tuple[str, ...] | None) -> list[str]:
    """Unless the owner has chosen: none that might carry a vote, a rater's reasons or the truth."""
    if chosen is not None:
        return [name for name in chosen if name in panel.fields]
    raters = [plain(name) for name in panel.rater_names if len(plain(name)) > 2]
    reasons = {*NAMES["reasoning"], *NAMES["truth"]}

    def telling(name: str) -> bool:
        bare = plain(name)
        named = bare in reasons or any(bare.startswith(rater) for rater in raters)
        return named or bool(_TELLING.search(bare) or RATER_LIKE.search(bare))

    return [str(name) for name in panel.fields if not telling(str(name))]


def blind_fields(panel: Panel, item: str, chosen: tuple[str, ...] | None = None) -> dict[str, str]:
    fields = fields_of(panel, panel.row(item))
    return {name: fields[name] for name in shown_fields(panel, chosen) if name in fields}
