"""A study's blind tests."""

from pathlib import Path

from voicecheck.api.base import AnyPath, OpenStudy
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.listening import contestants, sittings
from voicecheck.listening.blind import Kind
from voicecheck.listening.plans import Design
from voicecheck.listening.remote import answers, page
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control


class Listening(OpenStudy):
    """Sends blind tests out, and reads what listeners said."""

    def export_test(
        self,
        path: AnyPath,
        test: str,
        *names: str,
        question: str | None = None,
        trials: int | None = None,
        result: Result | None = None,
        control: Control | None = None,
    ) -> page.ExportedTest:
        """Write a blind test as one HTML page, which carries the user's voice.

        `names` are candidates, `takes/` or `model/`. Without any, the leading candidates are
        tested. The study is scored first unless `result` is given.
        """
        if test not in list(Kind):
            raise VoicecheckError(f"there is no test “{test}”; there are: {', '.join(Kind)}")
        if question and question not in list(Axis):
            raise VoicecheckError(f"the question is {' or '.join(Axis)}, not “{question}”")
        kind, result = Kind(test), result or self.score(control=control)
        design = Design(
            kind,
            Axis(question) if question else None,
            names or contestants.best(result, kind.fewest_contestants),
            kind.usual_trials if trials is None else trials,
        )
        return page.export(
            self.folder, result, design, Path(path), self._meter, control or Control()
        )

    def import_answers(self, *sources: AnyPath) -> answers.ImportedAnswers:
        """Import what listeners sent back: answers files, or texts with their codes in them.

        Answers that are already in the study are not added again.
        """
        given = [s if isinstance(s, str) and answers.holds_code(s) else Path(s) for s in sources]
        return answers.import_answers(self.folder.database, given)

    def listening_results(self, result: Result | None = None) -> list[sittings.ListeningResult]:
        """The result of each finished blind test, beside the ruler's."""
        return sittings.results(sittings.sittings(self.folder.database), result or self.score())

    def export_votes(self, path: AnyPath) -> None:
        """Write the votes of finished blind tests as CSV."""
        sittings.export_votes(self.folder, self.score(), Path(path))
