"""Jobs that put audio into a study."""

from dataclasses import dataclass
from pathlib import Path

from voicecheck.api.study import Study
from voicecheck.core.details import Method
from voicecheck.study.edits import Imported
from voicecheck.worker.jobs.job import Context, Job


@dataclass(frozen=True)
class Import(Job[Imported]):
    """Copies audio into a study."""

    root: Path
    sources: tuple[Path, ...]
    into: str
    name: str
    replace: bool
    method: Method | None = None

    def run(self, context: Context) -> Imported:
        return Study(self.root).import_audio(
            *self.sources,
            name=self.name,
            into=self.into,
            replace=self.replace,
            method=self.method,
            control=context.control,
        )
