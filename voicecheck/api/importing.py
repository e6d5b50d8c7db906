"""Putting audio into a study."""

from pathlib import Path

from voicecheck.api.base import AnyPath, OpenStudy
from voicecheck.core.details import Method
from voicecheck.measure.scorers import Scorers
from voicecheck.study.edits import Imported
from voicecheck.study.folder import CLONES
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control


class Importing(OpenStudy):
    def import_audio(
        self,
        *sources: AnyPath,
        name: str = "",
        into: str = CLONES,
        replace: bool = False,
        method: Method | str | None = None,
        control: Control | None = None,
    ) -> Imported:
        """Copy audio in, and pair it with sentences by id or by what it says.

        `method` is "zero-shot" or "trained", and is noted for each candidate that the files join.
        """
        from voicecheck.measure.meter import Meter
        from voicecheck.study.importing.copying import import_audio

        if method and method not in list(Method):
            raise VoicecheckError(f"the method is {' or '.join(Method)}, not “{method}”")
        # Importing never uploads, whichever scorer was chosen.
        meter, paths = Meter(Scorers()), [Path(source) for source in sources]
        return import_audio(
            self.folder,
            paths,
            meter,
            control or Control(),
            part=into,
            name=name,
            replace=replace,
            method=Method(method) if method else None,
        )
