"""A study's blind tests."""

from pathlib import Path

from voicecheck.api.base import AnyPath, OpenStudy
from voicecheck.listening import sittings


class Listening(OpenStudy):
    def export_votes(self, path: AnyPath) -> None:
        """Write the votes of finished blind tests as CSV."""
        sittings.export_votes(self.folder, self.score(), Path(path))
