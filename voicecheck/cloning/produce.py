"""Speaking new sentences with a candidate's recipe, and keeping only the clips that pass."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from voicecheck.cloning import consent
from voicecheck.cloning.batch import Throttle, work_through
from voicecheck.cloning.consent import Agree, Notice
from voicecheck.cloning.manifest import OutputFolder, Record, describe_try
from voicecheck.cloning.recipes import Runnable
from voicecheck.cloning.runs import Run
from voicecheck.core.checked import Checked
from voicecheck.core.recipe import Recipe
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import count
from voicecheck.study.names import fold
from voicecheck.support.errors import Cancelled, VoicecheckError, explain
from voicecheck.support.work import Control, cores

if TYPE_CHECKING:
    from voicecheck.audio.clip import Clip

LOUDNESS_LUFS = -23.0
MOST_TRIES = 100
_HIGHEST_PEAK = 0.97
Check = Callable[["Clip", str], Checked]


@dataclass(frozen=True)
class Produced:
    """What a run of `produce` did."""

    files: dict[str, Path]  # Every sentence that has a good file, by its id.
    missing: dict[str, str]  # Why each other sentence has none.
    already_there: int
    tries: int  # The clips that this run checked.
    manifest: Path

    def __str__(self) -> str:
        total = count(len(self.files) + len(self.missing), "sentence")
        there = f", {self.already_there} of them already there" if self.already_there else ""
        missing = f" {len(self.missing)} never passed; run it again to retry." * bool(self.missing)
        return (
            f"{len(self.files)} of {total} passed{there}; {count(self.tries, 'clip')} checked."
            f"{missing} See {self.manifest}"
        )


class _Passed(NamedTuple):
    weaker: float  # The lower of its two ratios.
    place: int  # Among the record's tries.
    clip: "Clip"


class Production:
    """One run: what is still missing is worked out, agreed to, and then made and checked."""

    def __init__(
        self,
        candidate: str,
        runnable: Runnable,
        texts: Mapping[str, str],
        out_folder: OutputFolder,
        *,
        tries: int,
        best_of: int,
        at_once: int | None,
    ) -> None:
        if not texts:
            raise VoicecheckError("there are no sentences to speak")
        if not (1 <= tries <= MOST_TRIES and 1 <= best_of <= MOST_TRIES):
            raise VoicecheckError(f"a sentence gets from 1 to {MOST_TRIES} tries")
        out_folder.check_ours(texts)
        self._candidate, self._runnable, self._out = candidate, runnable, out_folder
        self._tries, self._best_of = max(tries, best_of), best_of
        self._throttle = Throttle(runnable.cloner.kind.at_once if at_once is None else at_once)
        self._checking = threading.Semaphore(cores())
        self._records = [self._record(sentence, text) for sentence, text in texts.items()]
        self.wanted = [record for record in self._records if record.kept is None]

    def _record(self, sentence: str, text: str) -> Record:
        """A sentence's record, as far as an earlier run's still stands."""
        inputs, old = self._runnable.inputs, self._out.records.get(fold(sentence))
        if old is None or (old.id, old.text, old.inputs) != (sentence, text, inputs):
            return Record(sentence, text, inputs, reason="not tried yet")
        if self._out.holds(old):
            return old
        return Record(sentence, text, inputs, old.tries, reason=old.reason or "not tried yet")

    def ask(self, stored: Recipe, agree: Agree) -> None:
        """Have the run agreed to, unless there is nothing to do."""
        if not self.wanted:
            return
        runnable, number = self._runnable, len(self.wanted)
        recipe = runnable.recipe
        lines = [
            runnable.cloner.describe(recipe.settings),
            f"{self._candidate}: {count(number, 'sentence')} with {runnable.settings_text}.",
            f"{count(number * self._best_of, 'request')} for audio, and at most "
            f"{number * self._tries:,} with retries.",
        ]
        changes = {
            "reference": recipe.reference_digest != stored.reference_digest,
            "command": recipe.command_digest != stored.command_digest,
        }
        advice = [
            f"The {what} is not the one that {self._candidate} was judged with."
            for what, changed in changes.items()
            if changed
        ]
        uploads = runnable.cloner.uploads_voice(recipe.settings)
        consent.require(Notice.of(lines, advice, stored=True, uploads=uploads), agree)

    def run(self, run: Run, check: Check, control: Control) -> Produced:
        """Make what is missing. The manifest is written however this ends."""
        before = sum(len(record.tries) for record in self._records)
        for record in self.wanted:
            earlier = self._out.records.get(fold(record.id))
            self._out.set_aside(earlier.id if earlier else record.id)

        def make(record: Record, inner: Control) -> None:
            self._make(record, run, check, inner)

        self._write_manifest()
        try:
            # More threads than requests, so that the cloner works on while clips are checked.
            work_through(self.wanted, make, self._throttle.at_once + cores(), control, "Producing")
        finally:
            manifest = self._write_manifest()
        return Produced(
            {r.id: self._out.path(r.id) for r in self._records if r.kept is not None},
            {r.id: r.reason or "" for r in self._records if r.kept is None},
            len(self._records) - len(self.wanted),
            sum(len(record.tries) for record in self._records) - before,
            manifest,
        )

    def _write_manifest(self) -> Path:
        recipe = self._runnable.recipe
        heading = {"candidate": self._candidate, "cloner": recipe.cloner}
        rest = {"settings": dict(recipe.settings), "loudness_lufs": LOUDNESS_LUFS}
        return self._out.write_manifest(heading | rest, self._records)

    def _make(self, record: Record, run: Run, check: Check, control: Control) -> None:
        from voicecheck.measure.meter import text_problem

        if problem := text_problem(record.text):
            record.reason = f"it cannot be checked: {problem}"
            return
        passed: list[_Passed] = []
        last: Clip | None = None
        for attempt in range(1, self._tries + 1):
            number = len(record.tries) + 1
            try:
                with self._throttle.slot(control):
                    output, clip = self._runnable.speak(
                        record.id, record.text, number, run, control
                    )
            except Cancelled:
                raise
            except (VoicecheckError, OSError) as error:
                record.reason = explain(error)
                continue
            output.unlink()
            if last and clip.samples.tobytes() == last.samples.tobytes():
                record.reason = f"{record.reason}; another try gave the very same audio"
                break
            with self._checking:
                control.check()
                checked, last = check(clip, record.text), clip
            record.tries.append(describe_try(self._runnable.seed(number), checked))
            if checked.passed:
                ratios = checked.voice.ratio or 0.0, checked.pronunciation.ratio or 0.0
                passed.append(_Passed(min(ratios), number - 1, clip))
            else:
                record.reason = _why(checked)
                self._out.save(record)
            if passed and attempt >= self._best_of:
                break
        if passed:
            self._keep(record, max(passed, key=lambda one: one.weaker))
            return
        self._out.save(record)
        if last:
            last.save(self._out.rejected / f"{record.id}.wav")

    def _keep(self, record: Record, best: _Passed) -> None:
        clip = _finished(best.clip)
        self._out.keep(record, best.place, clip.encoded("wav"), clip.seconds)


def _why(checked: Checked) -> str:
    """Why a clip did not pass."""
    if checked.faults:
        return "; ".join(f"{fault.kind.label}: {fault.detail}" for fault in checked.faults)
    if checked.verdict is Verdict.NOT_MEASURED:
        return checked.voice.reason or checked.pronunciation.reason or "not measured"
    return checked.verdict.label.lower()


def _finished(clip: "Clip") -> "Clip":
    """The clip trimmed, and at the common loudness as far as its peaks allow."""
    from voicecheck.audio.clip import Clip
    from voicecheck.audio.sound import prepare
    from voicecheck.cloning.trimming import trimmed

    clip = trimmed(clip)
    sound = prepare(clip)  # Its loudness is that of the clip at a peak of 1, once resampled.
    assert sound.loudness is not None, "a clip that passed holds speech"
    gain = 10 ** ((LOUDNESS_LUFS - sound.loudness) / 20) / clip.at_rate(sound.clip.rate).peak
    return Clip(clip.samples * min(gain, _HIGHEST_PEAK / clip.peak), clip.rate)
