"""Jobs for listening."""

from dataclasses import dataclass
from pathlib import Path

from voicecheck.api.study import Study
from voicecheck.core.result import Result
from voicecheck.listening.plans import Design
from voicecheck.listening.remote.page import ExportedTest
from voicecheck.listening.rows import Loaded, Source, load
from voicecheck.measure.scorers import Scorers
from voicecheck.worker.jobs.job import Context, Job


@dataclass(frozen=True)
class Load(Job[Loaded]):
    """Decode or synthesise a sound, ready to play."""

    root: Path
    source: Source
    with_pictures: bool

    def run(self, context: Context) -> Loaded:
        from voicecheck.measure.meter import Meter

        return load(self.root, self.source, Meter(Scorers()), with_pictures=self.with_pictures)


@dataclass(frozen=True)
class ExportTest(Job[ExportedTest]):
    """Write a blind test as a page to send."""

    root: Path
    result: Result
    design: Design
    path: Path

    def run(self, context: Context) -> ExportedTest:
        kind, question, names, trials = self.design
        return Study(self.root).export_test(
            self.path,
            kind,
            *names,
            question=question,
            trials=trials,
            result=self.result,
            control=context.control,
        )
