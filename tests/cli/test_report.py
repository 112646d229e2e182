"""`judgecheck report`"""

import json
import shutil

from tests.helpers.paths import SAMPLES

HEALTHY = SAMPLES / "healthy"


def test_sections_that_need_more_say_so(cli):
    found = cli("report", SAMPLES / "no-truth", "--json", "--no-items").json
    assert not {"validity", "independence", "intervals", "gate"} & found.keys()
    assert "truth" in found["unavailable"]["independence"]
    assert "items" not in found["consensus"]


def test_check_names_what_moved_and_why(cli, write, tmp_path):
    folder = shutil.copytree(HEALTHY, tmp_path / "renamed")
    saved = cli(
        "report", HEALTHY, "--json", "--intervals", "--seed", 5, "--raters", "[abc]*", "--advice"
    ).json
    path = write("saved.json", json.dumps(saved))
    same = cli("report", folder, "--check", path)
    assert (same.code, "The data is the same" in same.err) == (0, True)
    assert cli("report", folder, "--check", path, "--seed", 6).code == 2

    saved["agreement"]["fleissKappa"]["value"] += 1e-6
    tampered = cli("report", folder, "--check", write("other.json", json.dumps(saved)))
    assert (
        tampered.code,
        "The data is the same" in tampered.err,
        "agreement.fleissKappa.value" in tampered.err,
    ) == (1, True, True)

    (folder / "ratings.csv").write_text(
        (folder / "ratings.csv").read_text().replace("alder,pass", "alder,fail", 1)
    )
    changed = cli("report", folder, "--check", path)
    assert (
        changed.code,
        "The data changed" in changed.err,
        "pairwiseKappa.alder|birch.kappa" in changed.err,
    ) == (1, True, True)


def test_check_never_calls_the_data_the_same_after_a_vendor_changed(cli, write):
    def panel(vendors):
        rows = (
            f"q{n},{rater},{vendor},{'ab'[n % (2 + place) == 0]}\n"
            for n in range(30)
            for place, (rater, vendor) in enumerate(zip("xyz", vendors, strict=True))
        )
        return write("p.csv", "item,rater,vendor,label\n" + "".join(rows))

    saved = cli("report", panel("uuv"), "--json").json
    baseline = write("new.json", json.dumps(saved))
    assert "The data is the same" in cli("report", panel("uuv"), "--check", baseline).err
    assert "The data changed" in cli("report", panel("uvv"), "--check", baseline).err
