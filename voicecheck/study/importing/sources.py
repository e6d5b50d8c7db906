"""Finding the audio in what a user hands over: files, folder trees, zips and meta.lst."""

import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from voicecheck.study.folder import audio_files, is_audio, is_clutter
from voicecheck.study.names import fold, natural_order
from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import read_text
from voicecheck.support.work import Control


@dataclass(frozen=True)
class Found:
    path: Path
    folders: tuple[str, ...]  # Between the source and the file.
    name: str
    text: str | None = None  # What a meta.lst says that it says.

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def label(self) -> str:
        return "/".join([*self.folders, self.name])


def find_audio(sources: Sequence[Path], scratch: Path, control: Control) -> list[Found]:
    """Zips are unpacked into `scratch`. Several folders or zips each keep their own name."""
    found: list[Found] = []
    for source in sources:
        top = (source.stem if source.is_file() else source.name,) if len(sources) > 1 else ()
        if source.is_dir():
            found += _under(top, _from_folder(source))
        elif not source.exists():
            raise VoicecheckError(f"there is no file or folder at {source}")
        elif source.suffix.lower() == ".zip":
            found += _under(top, _from_zip(source, Path(tempfile.mkdtemp(dir=scratch)), control))
        elif source.suffix.lower() == ".lst":
            found += _from_list(source)
        elif is_audio(source.name):
            found.append(Found(source, (), source.name))
    if not found:
        raise VoicecheckError(f"there is no audio file in {', '.join(map(str, sources))}")
    return found


def _under(top: tuple[str, ...], found: list[Found]) -> list[Found]:
    return [replace(one, folders=top + one.folders) for one in found]


def _check_count(files: int, source: Path) -> None:
    if files > limits.CLIPS_IN_STUDY:
        raise VoicecheckError(
            f"{source} has more than the limit of {limits.CLIPS_IN_STUDY:,} clips"
        )


def _walk(folder: Path) -> Iterator[Found]:
    for number, path in enumerate(audio_files(folder), start=1):
        _check_count(number, folder)
        yield Found(path, path.relative_to(folder).parts[:-1], path.name)


def _from_folder(folder: Path) -> list[Found]:
    listed = folder / "meta.lst"
    if not listed.exists():
        return list(_walk(folder))
    texts, prompts = read_meta(listed)
    clones = (one for one in _walk(folder) if one.path.resolve() not in prompts)
    return [replace(one, text=texts.get(fold(one.stem))) for one in clones]


def _from_list(path: Path) -> list[Found]:
    texts, prompts = read_meta(path)
    clones = (one for one in _walk(path.parent) if one.path.resolve() not in prompts)
    return [replace(one, text=texts[fold(one.stem)]) for one in clones if fold(one.stem) in texts]


def read_meta(path: Path) -> tuple[dict[str, str], set[Path]]:
    """seed-tts-eval's list: the text of each utterance, and the files that are not clones."""
    texts: dict[str, str] = {}
    prompts = set()
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        fields = [field.strip() for field in line.split("|")]
        if not any(fields) or line.startswith("#") or fields[0].lower() == "utt":
            continue
        if len(fields) not in (4, 5) or not (fields[0] and fields[3]):
            raise VoicecheckError(
                f"{path}, line {number}: expected utt|prompt_text|prompt_wav|text"
            )
        name = fold(PurePosixPath(fields[0]).stem if is_audio(fields[0]) else fields[0])
        text = " ".join(fields[3].split())
        if texts.setdefault(name, text) != text:
            raise VoicecheckError(f"{path}, line {number}: “{fields[0]}” already has another text")
        for file in filter(None, [fields[2], *fields[4:]]):
            prompts.add((path.parent / file.replace("\\", "/")).resolve())
    return texts, prompts


def _from_zip(path: Path, scratch: Path, control: Control) -> list[Found]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = {member: _steps(member) for member in archive.infolist()}
            wanted = {
                member: steps
                for member, steps in members.items()
                if steps and not any(map(is_clutter, steps)) and not member.is_dir()
                if is_audio(steps[-1]) or steps[-1] == "meta.lst"
            }
            _check_count(len(wanted), path)
            if sum(member.file_size for member in wanted) > limits.UNPACKED_ZIP_BYTES:
                most = limits.UNPACKED_ZIP_BYTES >> 30
                raise VoicecheckError(f"{path} unpacks to more than the limit of {most} GB")
            for done, member in enumerate(sorted(wanted, key=lambda m: natural_order(m.filename))):
                control.step("Unpacking", done, len(wanted))
                target = scratch.joinpath(*wanted[member])
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as packed, target.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise VoicecheckError(f"{path} cannot be unpacked: {error}") from error
    # Zipping a folder wraps its files in that folder's name, which is not a setting.
    children = list(scratch.iterdir())
    return _from_folder(children[0] if len(children) == 1 and children[0].is_dir() else scratch)


def _steps(member: zipfile.ZipInfo) -> tuple[str, ...]:
    """An entry's path with nothing in it that could lead out of the folder it is unpacked in."""
    parts = member.filename.replace("\\", "/").split("/")
    kept = (part for part in parts if part not in ("", os.curdir, os.pardir))
    return tuple(part.replace(":", "_") for part in kept)
