"""Jobs on a whole panel."""

from dataclasses import dataclass
from pathlib import Path

from voicecheck.api.panel import ByPerson, Panel, PanelResult
from voicecheck.study.edits import Imported
from voicecheck.worker.jobs.job import Context, Job


@dataclass(frozen=True)
class ScorePanel(Job[PanelResult]):
    """Score everybody, publishing each `Person` as they are finished."""

    root: Path
    voice_model: str | None

    def run(self, context: Context) -> PanelResult:
        panel = Panel(self.root, voice_model=self.voice_model)
        return panel.score(control=context.control, on_person=context.publish)


@dataclass(frozen=True)
class ImportPanel(Job[ByPerson[dict[str, Imported]]]):
    """Import a tree with a folder for each person."""

    root: Path
    tree: Path
    name: str

    def run(self, context: Context) -> ByPerson[dict[str, Imported]]:
        panel = Panel(self.root, create=True)
        return panel.import_tree(self.tree, name=self.name, control=context.control)


@dataclass(frozen=True)
class WritePanelReport(Job[str]):
    """Write the report of the result that the user was looking at."""

    root: Path
    result: PanelResult
    path: Path

    def run(self, context: Context) -> str:
        Panel(self.root).report(self.path, result=self.result)
        return f"Wrote {self.path}."
