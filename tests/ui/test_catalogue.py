"""The panels on offer."""

from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.ui import catalogue


def test_an_uploaded_settings_file_names_no_path(write):
    secret = write("secret.json", '{"a": "x"}')
    config = Source(
        "judgecheck.toml", f'truth = "{secret}"\ngroups = "{secret}"\nseed = 4'.encode()
    )
    assert catalogue.from_sources("upload", "x", [config]).settings == Settings(seed=4)
