"""`voicecheck.Study`, made of one part for each kind of work."""

from pathlib import Path

from voicecheck.api.base import AnyPath
from voicecheck.api.cloning import Cloning
from voicecheck.api.importing import Importing
from voicecheck.api.listening import Listening
from voicecheck.core.result import Result


class Study(Importing, Cloning, Listening):
    """One person's takes, the clones of their voice, and the decision."""

    def report(self, path: AnyPath, *, audio: bool = False, result: Result | None = None) -> Result:
        """Write the decision as one HTML page, scoring first unless `result` is given."""
        from voicecheck.present.report import write_report

        result = result or self.score()
        write_report(self.folder, result, Path(path), audio=audio)
        return result
