"""Jobs on a whole study."""

from dataclasses import dataclass
from pathlib import Path

from voicecheck.api.study import Study
from voicecheck.core.result import Result
from voicecheck.worker.jobs.job import Context, Job


class BuildDemo(Job[Path]):
    """Make the demo study, and answer with its folder."""

    def run(self, context: Context) -> Path:
        from voicecheck.study.demo import build_demo, default_folder

        return build_demo(default_folder(), context.control).root


@dataclass(frozen=True)
class Decide(Job[str]):
    """Record a choice, with the result that the user was looking at."""

    root: Path
    result: Result
    name: str
    why: str

    def run(self, context: Context) -> str:
        return Study(self.root).decide(self.name, self.why, result=self.result).title


@dataclass(frozen=True)
class WriteReport(Job[str]):
    """Write the report of the result that the user was looking at."""

    root: Path
    result: Result
    path: Path
    audio: bool

    def run(self, context: Context) -> str:
        Study(self.root).report(self.path, audio=self.audio, result=self.result)
        return f"Wrote {self.path}."
