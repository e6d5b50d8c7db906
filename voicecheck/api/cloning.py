"""Running a cloner for a study."""

from pathlib import Path

from voicecheck.api.base import AnyPath, OpenStudy


class Cloning(OpenStudy):
    def kit(self, folder: AnyPath) -> str:
        """Write what a cloner needs into `folder`. Returns what to tell the user."""
        from voicecheck.cloning.kit import write_kit

        return write_kit(self.folder, Path(folder))
