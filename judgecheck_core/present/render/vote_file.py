"""The file of a learned vote."""

from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.vote_saving import saved_vote
from judgecheck_core.present.render.json_report import to_json


def vote_file(analysis: Analysis) -> bytes:
    return to_json(saved_vote(analysis))
