"""Jobs that run a cloner."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from voicecheck.api.study import Study
from voicecheck.cloning.consent import NotAgreed, Notice
from voicecheck.worker.jobs.job import Context, Job

if TYPE_CHECKING:
    from voicecheck.cloning.generate import Generated
    from voicecheck.cloning.produce import Produced

T = TypeVar("T")


@dataclass(frozen=True)
class ClonerJob(Job[T | Notice]):
    """Runs only if its notice is the one agreed to. Otherwise it answers with its notice."""

    root: Path
    arguments: Mapping[str, Any]  # Those of the method of `Study`.
    voice_model: str | None = None
    agreed: Notice | None = None

    def run(self, context: Context) -> T | Notice:
        study = Study(self.root, voice_model=self.voice_model)
        try:
            return self.call(study, agree=lambda n: n == self.agreed, control=context.control)
        except NotAgreed as refusal:
            return refusal.notice

    @abstractmethod
    def call(self, study: Study, **shared: Any) -> T:
        """Do the work."""


class Generate(ClonerJob["Generated"]):
    """Call `Study.generate`."""

    def call(self, study: Study, **shared: Any) -> "Generated":
        return study.generate(**self.arguments, **shared)


class Produce(ClonerJob["Produced"]):
    """Call `Study.produce`."""

    def call(self, study: Study, **shared: Any) -> "Produced":
        return study.produce(**self.arguments, **shared)


@dataclass(frozen=True)
class WriteKit(Job[str]):
    """Call `Study.kit`."""

    root: Path
    folder: Path
    reference: str | None

    def run(self, context: Context) -> str:
        return Study(self.root).kit(self.folder, reference=self.reference)


@dataclass(frozen=True)
class DescribeReference(Job[str]):
    """How much of a reference a cloner is given, and which cloners cannot take that."""

    path: Path

    def run(self, context: Context) -> str:
        from voicecheck.cloning import references
        from voicecheck.cloning.cloners import kinds
        from voicecheck.core.wording import listed

        found = references.load(self.path.stem, self.path)
        unable = [f"{k.name} ({k.limit})" for k in kinds.shipped().values() if found.refusal(k)]
        limits = f" That does not suit {listed(unable)}." if unable else ""
        return f"A cloner gets {found.length}.{limits}"
