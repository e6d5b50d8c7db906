"""Where disposable files and shipped figures live."""

import os
from pathlib import Path

from platformdirs import user_cache_path

DATA = Path(__file__).parent.parent / "data"


def cache_folder() -> Path:
    return Path(os.environ.get("VOICECHECK_CACHE") or user_cache_path("voicecheck", False))
