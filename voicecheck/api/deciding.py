"""Describing candidates, comparing them, and choosing one."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from voicecheck.api.arguments import known_candidate
from voicecheck.api.base import AnyPath, OpenStudy
from voicecheck.api.results import StudyResult
from voicecheck.core.details import Details, Method
from voicecheck.core.result import Result
from voicecheck.present import decision, history
from voicecheck.present.decision import Decision
from voicecheck.present.history import HistoryEntry
from voicecheck.present.remarks import Records
from voicecheck.study.folder import CLONES
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control


class Deciding(OpenStudy):
    """The part of `Study` that leads to a decision, and keeps it."""

    def candidates(self) -> list[str]:
        """The candidates' names. Nothing is scored."""
        return list(dict.fromkeys(entry.group for entry in self.folder.contents().of(CLONES)))

    def note(
        self,
        name: str,
        *,
        method: str | None = None,
        cost: str | None = None,
        settings: Mapping[str, object] | None = None,
        notes: str | None = None,
    ) -> Details:
        """Describe a candidate. Whatever is not given stays as it was.

        `method` is "zero-shot" or "trained", and `cost` is text such as "10,000 yen".
        """
        name = known_candidate(name, self.candidates())
        if method is not None and method not in list(Method):
            raise VoicecheckError(f"the method is {' or '.join(Method)}, not “{method}”")
        old = self.folder.database.details().get(name, Details())
        new = replace(
            old,
            method=old.method if method is None else Method(method),
            cost=old.cost if cost is None else str(cost),
            settings={
                k: str(v) for k, v in (old.settings if settings is None else settings).items()
            },
            notes=old.notes if notes is None else notes,
        )
        if new != old:
            self.folder.database.set_details(name, new)
        return new

    def decide(
        self,
        name: str,
        why: str = "",
        *,
        result: Result | None = None,
        control: Control | None = None,
    ) -> Decision:
        """Record the choice of a candidate, with `result` as its evidence, or else today's."""
        self.folder.check_writable()
        name = known_candidate(name, result.judgements if result else self.candidates())
        result = result or self.score(control=control)
        heard = Records.read(self.folder.database, result).heard
        return decision.decide(self.folder.database, result, heard, name, why)

    def decisions(self) -> list[Decision]:
        """Every recorded choice, newest first."""
        return decision.decisions(self.folder.database)

    def history(self) -> list[HistoryEntry]:
        """Each earlier result with what had changed, newest first."""
        return history.entries(self.folder.database)

    def report(
        self,
        path: AnyPath,
        *,
        audio: bool = False,
        result: Result | None = None,
        control: Control | None = None,
    ) -> StudyResult:
        """Write the decision as one HTML page, scoring first unless `result` is given.

        With `audio` the page has players, and so carries the user's voice.
        """
        from voicecheck.present.report import check_name, write_report

        check_name(Path(path))
        result = result or self.score(control=control)
        write_report(self.folder, result, Path(path), audio=audio)
        return StudyResult.of(result, Records.read(self.folder.database, result))
