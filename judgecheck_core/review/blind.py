"""What an annotator may see of an item before answering."""

import re

from judgecheck_core.analysis.sections.items import fields_of
from judgecheck_core.model.panel import Panel
from judgecheck_core.readers.names import NAMES, RATER_LIKE, plain

_TELLING = re.compile(
    r"label|verdict|vote|score|majority|consensus|agree|confidence|reasoning|rationale"
)


def blind_fields(panel: Panel, item: str) -> dict[str, str]:
    """Without the fields that might carry a vote, a rater's reasons or the truth."""
    raters = [plain(name) for name in panel.rater_names if len(plain(name)) > 2]
    reasons = {*NAMES["reasoning"], *NAMES["truth"]}

    def telling(name: str) -> bool:
        bare = plain(name)
        named = bare in reasons or any(bare.startswith(rater) for rater in raters)
        return named or bool(_TELLING.search(bare) or RATER_LIKE.search(bare))

    fields = fields_of(panel, panel.row(item))
    return {name: value for name, value in fields.items() if not telling(name)}
