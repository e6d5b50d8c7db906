"""Putting audio into a study, and regrouping its candidates."""

from collections.abc import Sequence
from pathlib import Path

from voicecheck.api.arguments import known_candidate
from voicecheck.api.base import AnyPath, OpenStudy
from voicecheck.core.details import Method
from voicecheck.measure.scorers import Scorers
from voicecheck.study import regrouping
from voicecheck.study.edits import Change, Imported
from voicecheck.study.folder import CLONES
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control


class Importing(OpenStudy):
    """The part of `Study` that adds audio, and says which clips are one candidate."""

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

    def rename(self, name: str, new_name: str) -> Change:
        """Rename a candidate. Its notes, recipe, votes and any decision go with it."""
        return regrouping.rename(self.folder, self._spelt(name)[0], new_name)

    def merge(self, *names: str, into: str) -> Change:
        """Make one candidate of several, with their notes. `into` is new, or one of them."""
        return regrouping.merge(self.folder, self._spelt(*names), into)

    def split(self, name: str, new_name: str, files: Sequence[str] = ()) -> Change:
        """Move these files of a candidate, or else each sentence's last seed, to a new one."""
        return regrouping.split(self.folder, self._spelt(name)[0], new_name, files)

    def undo(self, change: Change) -> None:
        """Take back what `rename`, `merge` or `split` returned. Undo the latest first."""
        change.undo(self.folder)

    def _spelt(self, *names: str) -> list[str]:
        known = dict.fromkeys(entry.group for entry in self.folder.contents().of(CLONES))
        return [known_candidate(name, known) for name in names]
