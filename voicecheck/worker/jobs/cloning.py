"""Jobs that run a cloner."""

from dataclasses import dataclass
from pathlib import Path

from voicecheck.api.study import Study
from voicecheck.cloning.cloners import Cloner
from voicecheck.cloning.generate import Generated, Grid, generate
from voicecheck.study.folder import StudyFolder
from voicecheck.worker.jobs.job import Context, Job


@dataclass(frozen=True)
class Generate(Job[Generated]):
    study: StudyFolder
    name: str
    cloner: Cloner
    grid: Grid

    def run(self, context: Context) -> Generated:
        return generate(self.study, self.name, self.cloner, self.grid, context.control)


@dataclass(frozen=True)
class WriteKit(Job[str]):
    root: Path
    folder: Path

    def run(self, context: Context) -> str:
        return Study(self.root).kit(self.folder)
