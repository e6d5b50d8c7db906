"""Download progress as log lines, which both the window and the commands show."""

import logging
from typing import Any

from tqdm import tqdm

log = logging.getLogger(__name__)


class LoggedProgress(tqdm):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        options.pop("name", None)
        super().__init__(*args, **options | {"disable": False, "mininterval": 1, "delay": 1})

    def display(self, *_: Any, **__: Any) -> None:
        if self.total:
            log.info(
                "Downloading %s: %d of %d MB",
                self.desc.partition(":")[0],
                self.n >> 20,
                self.total >> 20,
            )

    def update_transfer(self, _bytes: int) -> None:
        """A class with this method gets one bar from Xet, and not a second for the network."""

    def set_transfer_postfix_str(self, *_: Any, **__: Any) -> None:
        pass

    def close(self) -> None:
        self.disable = True
