"""Running a cloner over the sentences and a grid of settings. Only ever on the user's word."""

import math
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from voicecheck.cloning.cloners import BUILT_IN_NAMES, Cloner
from voicecheck.core.details import Details
from voicecheck.core.wording import count
from voicecheck.study.folder import CLONES, StudyFolder
from voicecheck.study.names import check_candidate, fold, safe_part
from voicecheck.support import limits
from voicecheck.support.errors import Cancelled, VoicecheckError, explain
from voicecheck.support.files import replacing
from voicecheck.support.work import Control

Grid = Mapping[str, Sequence[str]]


@dataclass
class Generated:
    made: int = 0
    already_there: int = 0
    failures: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        there = f"; {self.already_there} already there" if self.already_there else ""
        failed = f"; {len(self.failures)} failed (run it again to retry)" if self.failures else ""
        return f"Made {count(self.made, 'clip')}{there}{failed}."


def parse_grid(lines: Iterable[str]) -> Grid:
    """Lines of NAME=VALUE,VALUE. A comma inside a value is written with a backslash before it."""
    grid = {}
    for line in filter(str.strip, lines):
        name, _, listed = (part.strip() for part in line.partition("="))
        values = [v.strip().replace("\\,", ",") for v in re.split(r"(?<!\\),", listed) if v.strip()]
        if not values or not re.fullmatch(r"[A-Za-z_][\w-]*", name):
            raise VoicecheckError(f"“{line}” is not a setting such as steps=16,32")
        if name in BUILT_IN_NAMES or name in grid:
            raise VoicecheckError(f"the name “{name}” is already in use")
        grid[name] = list(dict.fromkeys(values))
    return grid


def candidates(name: str, grid: Grid) -> dict[str, dict[str, str]]:
    """Each setting's candidate, named by the values that differ between them."""
    found: dict[str, dict[str, str]] = {}
    for values in product(*grid.values()):
        settings = dict(zip(grid, values, strict=True))
        varied = [f"{k}={Path(v).name or v}" for k, v in settings.items() if len(grid[k]) > 1]
        label = name + ("/" + safe_part(",".join(varied)) if varied else "")
        twins = sum(fold(known).partition("~")[0] == fold(label) for known in found)
        found[f"{label}~{twins + 1}" if twins else label] = settings
    return found


def generate(
    study: StudyFolder, name: str, cloner: Cloner, grid: Grid, control: Control
) -> Generated:
    """Clips that are already there are kept, so running it again resumes."""
    study.check_writable()
    cloner.check(set(grid))
    contents = study.contents()
    texts = {sentence: text for sentence, text in contents.sentences.items() if text}
    if not texts:
        raise VoicecheckError("the study has no sentences")
    if math.prod(map(len, grid.values())) * len(texts) > limits.CLIPS_IN_STUDY:
        raise VoicecheckError(f"that grid makes more than {limits.CLIPS_IN_STUDY:,} clips")
    wanted = candidates(check_candidate(name), grid)
    there = {(entry.group, entry.sentence) for entry in contents.of(CLONES)}
    jobs = [job for job in product(wanted, texts) if job not in there]
    outcome = Generated(already_there=len(wanted) * len(texts) - len(jobs))
    with tempfile.TemporaryDirectory(prefix="voicecheck-") as scratch:
        shared = _reference_values(study, cloner, Path(scratch))
        _note_settings(study, wanted, {group for group, _ in there})
        for done, (candidate, sentence) in enumerate(jobs):
            control.step("Generating", done, len(jobs))
            output = Path(scratch, f"clone-{done}.wav")
            values = shared | {"text": texts[sentence], "id": sentence, "output": str(output)}
            try:
                cloner.speak(values, wanted[candidate], control)
                _keep(output, study.folder(CLONES, candidate) / f"{sentence}.wav")
                outcome.made += 1
            except Cancelled:
                raise
            except (VoicecheckError, OSError) as error:
                outcome.failures.append(f"{candidate}, {sentence}: {explain(error)}")
    return outcome


def _reference_values(study: StudyFolder, cloner: Cloner, scratch: Path) -> dict[str, str]:
    from voicecheck.cloning import kit

    if not cloner.names() & {"reference", "reference_text"}:
        return {}
    found = kit.reference(study)
    if "reference_text" in cloner.names() and not found.transcript:
        raise VoicecheckError(kit.NO_TRANSCRIPT)
    found.clip.save(scratch / "reference.wav")
    return {"reference": str(scratch / "reference.wav"), "reference_text": found.transcript}


def _note_settings(
    study: StudyFolder, wanted: Mapping[str, dict[str, str]], filled: set[str]
) -> None:
    known = study.database.details()
    for candidate, settings in wanted.items():
        if candidate in filled and candidate in known and known[candidate].settings != settings:
            raise VoicecheckError(
                f"{candidate} already has clips made with other settings "
                f"({known[candidate].settings_text or 'none'}); choose another name"
            )
    for candidate, settings in wanted.items():
        details = replace(known.get(candidate, Details()), settings=settings)
        study.database.set_details(candidate, details)


def _keep(output: Path, target: Path) -> None:
    from voicecheck.audio.decode import decode

    if not output.exists():
        raise VoicecheckError("the command ended without writing {output}")
    decode(output)  # An error page is a failure to retry. Silence is kept, and counts as misspoken.
    with replacing(target) as draft:
        shutil.move(output, draft)
