"""The sample panels."""

from judgecheck_core import build_report, load_panel
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.present.topics.decision import on_the_judges
from scripts.make_samples import write_samples
from tests.helpers.paths import SAMPLES


def test_the_samples_come_from_their_generator(tmp_path):
    write_samples(tmp_path)
    for folder in tmp_path.iterdir():
        assert (
            build_report(load_panel(folder)).fingerprint
            == build_report(load_panel(SAMPLES / folder.name)).fingerprint
        )


def test_each_sample_tells_its_story():
    review, healthy, pairwise = (
        build_report(load_panel(SAMPLES / name)) for name in ("code-review", "healthy", "pairwise")
    )
    assert (review.triage["hazel"].flags[0][:6], review.triage["elm"].flags[0][:8]) == (
        "SKEWED",
        "ABSTAINS",
    )
    worst = review.coincident_error.worst_pair
    assert (
        worst.a,
        worst.b,
        on_the_judges(analysis_of(review)).tone,
        on_the_judges(analysis_of(healthy)).tone,
    ) == (
        "cedar-large",
        "cedar-small",
        "good",
        "good",
    )
    assert pairwise.position["birch"].first_slot_share.low > 0.8
    assert pairwise.length["cedar"].excess.low > 0
