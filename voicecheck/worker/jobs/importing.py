"""Jobs that put audio into a study."""

from dataclasses import dataclass
from pathlib import Path

from voicecheck.api.study import Study
from voicecheck.study.edits import Imported
from voicecheck.worker.jobs.job import Context, Job


@dataclass(frozen=True)
class Import(Job[Imported]):
    root: Path
    sources: tuple[Path, ...]
    into: str
    name: str
    replace: bool

    def run(self, context: Context) -> Imported:
        return Study(self.root).import_audio(
            *self.sources,
            name=self.name,
            into=self.into,
            replace=self.replace,
            control=context.control,
        )
