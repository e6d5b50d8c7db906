"""Putting audio into a study."""

from pathlib import Path

from voicecheck.api.base import AnyPath, OpenStudy
from voicecheck.measure.scorers import Scorers
from voicecheck.study.edits import Imported
from voicecheck.study.folder import CLONES
from voicecheck.support.work import Control


class Importing(OpenStudy):
    def import_audio(
        self,
        *sources: AnyPath,
        name: str = "",
        into: str = CLONES,
        replace: bool = False,
        control: Control | None = None,
    ) -> Imported:
        """Copy audio in, and pair it with sentences by id or by what it says."""
        from voicecheck.measure.meter import Meter
        from voicecheck.study.importing.copying import import_audio

        # Importing never uploads, whichever scorer was chosen.
        meter, paths = Meter(Scorers()), [Path(source) for source in sources]
        return import_audio(
            self.folder, paths, meter, control or Control(), part=into, name=name, replace=replace
        )
