"""A study's references by name, as a cloner is given them."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from voicecheck.cloning.cloners.kinds import Kind
from voicecheck.study.folder import REFERENCE, StudyFolder, transcript_of
from voicecheck.study.names import fold
from voicecheck.support.errors import BadAudio, NoSpeech, VoicecheckError
from voicecheck.support.files import digest

# Each takes about 7 s to read, which is inside the limits of every cloner in the table.
SCRIPTS = {
    "English": "Hello, this is my voice. I usually start the day with coffee and a short walk.",
    "Japanese": "こんにちは、これが私の声です。毎朝コーヒーを飲んでから、近くの公園を散歩します。",
    "Korean": "안녕하세요, 제 목소리입니다. 저는 매일 아침 커피를 마시고 가까운 공원을 산책합니다.",
    "Mandarin": "你好，这是我的声音。我每天早上先喝一杯咖啡，再去附近的公园散步。",  # noqa: RUF001
}
_WRITING = {"ja": r"[\u3040-\u30ff]", "ko": r"[\uac00-\ud7a3]", "zh": r"[\u4e00-\u9fff]"}
_WORTH_SAYING_SECONDS = 1


@dataclass(frozen=True)
class Reference:
    """One reference, with its silence trimmed. The file in the study is not changed."""

    name: str
    digest: str  # Of the file.
    transcript: str
    wav: bytes
    seconds: float
    silence: float | None  # The seconds trimmed, or None if no speech was found to trim to.

    @property
    def language(self) -> str:
        """ja, ko, zh or else en, by the transcript's writing."""
        found = (code for code, signs in _WRITING.items() if re.search(signs, self.transcript))
        return next(found, "en")

    @property
    def length(self) -> str:
        """How long it is, in words."""
        if self.silence and self.silence >= _WORTH_SAYING_SECONDS:
            return f"{self.seconds:.1f} s, after {self.silence:.1f} s of silence is trimmed"
        return f"{self.seconds:.1f} s"

    def refusal(self, kind: Kind) -> str | None:
        """Why this cloner cannot take it, if it cannot."""
        if kind.limit_seconds and (cure := self._outside(kind.limit_seconds)):
            takes = f"{kind.name} takes {kind.limit}"
            return f"the reference {self.name} is {self.length}, and {takes}; {cure}"
        if kind.limit_megabytes and len(self.wav) > kind.limit_megabytes * 2**20:
            limit = f"{kind.name}'s limit of {kind.limit_megabytes} MB"
            return f"the reference {self.name} is over {limit}; trim it"
        return None

    def advice(self, kind: Kind) -> list[str]:
        """What would make it a better reference for this cloner."""
        if self.silence is None:
            return [f"No speech was found in the reference {self.name}. Listen to it."]
        if cure := self._outside(kind.advised_seconds):
            low, high = kind.advised_seconds
            return [
                f"The reference {self.name} is {self.length}, and {low:g} to {high:g} s is "
                f"advised; if the clones are poor, {cure}."
            ]
        return []

    @property
    def no_transcript(self) -> str:
        """What to say when it has no transcript."""
        return (
            f"the reference {self.name} has no transcript; type it on the Record page, or save it "
            f"as {self.name}.txt beside the audio"
        )

    def _outside(self, span: list[float]) -> str | None:
        if self.seconds < span[0]:
            return "record a longer one"
        return "trim it and its transcript" if self.seconds > span[1] else None


def names(files: list[str]) -> list[str]:
    """The name of each reference file: its stem or, where stems clash, its path in reference/."""
    stems = [PurePosixPath(file).stem for file in files]
    uses = Counter(map(fold, stems))
    pairs = zip(stems, files, strict=True)
    return [stem if uses[fold(stem)] == 1 else file.partition("/")[2] for stem, file in pairs]


def paths(study: StudyFolder) -> dict[str, Path]:
    """Each reference's file, by name."""
    entries = study.contents().of(REFERENCE)
    return dict(zip(names([e.file for e in entries]), (e.path for e in entries), strict=True))


def choose(found: dict[str, Path], name: str | None, how: str) -> str:
    """The reference with this name, or else the only one. `how` says how to name one."""
    if not found:
        raise VoicecheckError("the study has no reference; record one, or put one in reference/")
    if name is None:
        if len(found) > 1:
            raise VoicecheckError(
                f"the study has several references ({', '.join(found)}); choose with {how}"
            )
        return next(iter(found))
    for known, path in found.items():
        if fold(name) in (fold(known), fold(path.name)):
            return known
    raise VoicecheckError(f"there is no reference “{name}”; there are: {', '.join(found)}")


def load(name: str, path: Path) -> Reference:
    """Read a reference and trim its silence."""
    from voicecheck.audio.decode import decode
    from voicecheck.cloning.trimming import trimmed

    try:
        whole = decode(path)
    except BadAudio as error:
        raise VoicecheckError(f"the reference {path.name}: {error}") from error
    if not whole.peak:
        raise VoicecheckError(f"the reference {path.name} is silent")
    try:
        clip = trimmed(whole, pauses=True)
        silence = whole.seconds - clip.seconds
    except NoSpeech:
        clip, silence = whole, None
    transcript = transcript_of(path)
    return Reference(name, digest(path), transcript, clip.encoded("wav"), clip.seconds, silence)
