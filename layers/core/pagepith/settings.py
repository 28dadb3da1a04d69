"""Settings from the environment."""

import os
from pathlib import Path
from typing import Literal

Setting = Literal["MODEL_PATH", "SITE_PROFILES", "SITE_RULES", "OUTPUT_DIR", "DATA_DIR"]
# The second prefix is content-extractor-rl's, so that its users can keep their environment.
_PREFIXES = ("PAGEPITH_", "ARTICLE_EXTRACTOR_")


def path_setting(name: Setting) -> Path | None:
    """The path in PAGEPITH_<name>, or else in ARTICLE_EXTRACTOR_<name>. An empty value counts as unset."""
    for prefix in _PREFIXES:
        if value := os.environ.get(prefix + name):
            return Path(value).expanduser()
    return None
