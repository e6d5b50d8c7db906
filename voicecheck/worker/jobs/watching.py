"""Jobs that steer the scoring of the open study."""

from dataclasses import dataclass

from voicecheck.audio.clip import Clip
from voicecheck.measure.scorers import Scorers
from voicecheck.study.folder import StudyFolder
from voicecheck.worker.jobs.job import Context, Job


@dataclass(frozen=True)
class Watch(Job[None]):
    """Keep this study scored, in place of the last."""

    study: StudyFolder
    scorers: Scorers
    in_order = True

    def run(self, context: Context) -> None:
        from voicecheck.worker.live import LiveScoring

        if context.worker.live:
            context.worker.live.stop()
        context.worker.live = LiveScoring(self.study, self.scorers, context.publish)


class Poke(Job[None]):
    """Look at the study's folder now."""

    in_order = True

    def run(self, context: Context) -> None:
        if context.worker.live:
            context.worker.live.poke()


@dataclass(frozen=True)
class Pause(Job[None]):
    paused: bool
    in_order = True

    def run(self, context: Context) -> None:
        if context.worker.live:
            context.worker.live.pause(self.paused)


@dataclass(frozen=True)
class AllowUploads(Job[None]):
    tickets: frozenset[int]
    in_order = True

    def run(self, context: Context) -> None:
        if context.worker.live:
            context.worker.live.allow_uploads(self.tickets)


@dataclass(frozen=True)
class Needle(Job[float | None]):
    """The raw voice score of whoever is speaking."""

    heard: Clip

    def run(self, context: Context) -> float | None:
        return context.worker.live.needle(self.heard) if context.worker.live else None


@dataclass(frozen=True)
class Prepare(Job[None]):
    """Have the models and their readings ready by the time that the user has read `text`."""

    text: str

    def run(self, context: Context) -> None:
        from voicecheck.measure.meter import Meter

        Meter(Scorers()).prepare(self.text)
