"""Jobs on a whole study."""

from dataclasses import dataclass
from pathlib import Path

from voicecheck.api.study import Study
from voicecheck.core.result import Result
from voicecheck.worker.jobs.job import Context, Job


class BuildDemo(Job[Path]):
    def run(self, context: Context) -> Path:
        from voicecheck.study.demo import build_demo, default_folder

        return build_demo(default_folder(), context.control).root


@dataclass(frozen=True)
class WriteReport(Job[str]):
    root: Path
    result: Result
    path: Path
    audio: bool

    def run(self, context: Context) -> str:
        Study(self.root).report(self.path, audio=self.audio, result=self.result)
        return f"Wrote {self.path}."
