"""Settings as the TOML file that `--config` reads."""

import tomli_w

from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.config import CONFIG_VERSION


def config_toml(settings: Settings) -> str:
    chosen = {name.replace("_", "-"): value for name, value in settings.chosen().items()}
    return tomli_w.dumps({"version": CONFIG_VERSION, **chosen})
