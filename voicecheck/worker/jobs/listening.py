"""Jobs for listening."""

from dataclasses import dataclass
from pathlib import Path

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
