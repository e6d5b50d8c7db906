"""Finding the audio in what a user hands over: files, folder trees, zips and meta.lst."""

import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath

from voicecheck.study.folder import TRANSCRIPT_SUFFIXES, files_below, is_audio, is_clutter
from voicecheck.study.names import fold, natural_order
from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import read_text
from voicecheck.support.work import Control


@dataclass(frozen=True)
class Found:
    """An audio file in one of the sources."""

    path: Path
    folders: tuple[str, ...]  # Between the source and the file.
    name: str
    text: str | None = None  # What a meta.lst says that it says.

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def label(self) -> str:
        return "/".join([*self.folders, self.name])


_NOT_READ = {
    ".zip": "it is a zip inside another source; unpack it, or import it by itself",
    **dict.fromkeys((".pcm", ".raw"), "raw PCM does not state its rate; save it as WAV"),
}


def find_audio(
    sources: Sequence[Path], scratch: Path, control: Control
) -> tuple[list[Found], list[str]]:
    """The audio files, and a line on each file that may hold audio but is left out.

    Zips are unpacked into `scratch`.
    """
    found: list[Found] = []
    for source, top in _tops(sources).items():
        if source.is_dir():
            found += _under(top, _from_folder(source))
        elif not source.exists():
            raise VoicecheckError(f"there is no file or folder at {source}")
        elif source.suffix.lower() == ".zip":
            found += _under(top, _from_zip(source, Path(tempfile.mkdtemp(dir=scratch)), control))
        elif source.suffix.lower() == ".lst":
            found += _under(top, _from_list(source))
        elif _may_hold_audio(source.name):
            found.append(Found(source, top, source.name))
    left_out = [
        f"Left out {f.label}: {_NOT_READ[f.suffix]}." for f in found if not is_audio(f.name)
    ]
    if len(left_out) == len(found):
        nothing = f"there is no audio file in {', '.join(map(str, sources))}"
        raise VoicecheckError(". ".join([nothing, *left_out[:1]]))
    return [one for one in found if is_audio(one.name)], left_out


def _may_hold_audio(name: str) -> bool:
    not_read = not is_clutter(name) and PurePosixPath(name).suffix.lower() in _NOT_READ
    return not_read or is_audio(name)


def _tops(sources: Sequence[Path]) -> dict[Path, tuple[str, ...]]:
    """For each source, the part of its path that tells it from the others.

    That is f5 and xtts for f5/out and xtts/out. Single files go by the folder they are in.
    """
    paths = [Path(os.path.abspath(source)) for source in sources]  # noqa: PTH100 - links keep their names.
    loose = {path for path in paths if is_audio(path.name) and not path.is_dir()}
    places = {path: path.parent if path in loose else path for path in paths}
    if len(set(places.values())) == 1:
        return dict.fromkeys(paths, ())
    if len({path.parent for path in loose}) == 1:
        places = {path: place for path, place in places.items() if path not in loose}
    distinct = set(places.values())
    steps = {p: (p if p.is_dir() else p.with_suffix("")).parts for p in distinct}
    if len(set(steps.values())) < len(steps):  # out.zip beside out/.
        steps = {place: place.parts for place in distinct}

    def endings(length: int) -> int:
        return len({parts[-length:] for parts in steps.values()})

    length = next(n for n in count(1) if endings(n) == len(steps))
    shared = next((n - 1 for n in range(1, length + 1) if endings(n) > 1), 0)
    return {
        path: steps[places[path]][-length : -shared or None] if path in places else ()
        for path in paths
    }


def _under(top: tuple[str, ...], found: list[Found]) -> list[Found]:
    return [replace(one, folders=top + one.folders) for one in found]


def _check_count(files: int, source: Path) -> None:
    if files > limits.CLIPS_IN_STUDY:
        raise VoicecheckError(
            f"{source} has more than the limit of {limits.CLIPS_IN_STUDY:,} clips"
        )


def _walk(folder: Path) -> Iterator[Found]:
    for number, path in enumerate(files_below(folder, _may_hold_audio), start=1):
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
        said = 1 if len(fields) < 4 else 3
        if not (2 <= len(fields) <= 5 and fields[0] and fields[said]):
            raise VoicecheckError(
                f"{path}, line {number}: expected utt|text, utt|text|prompt_wav or "
                "utt|prompt_text|prompt_wav|text"
            )
        if len(fields) == 3 and fields[2] and not is_audio(PureWindowsPath(fields[2]).name):
            raise VoicecheckError(
                f"{path}, line {number}: a row of three is utt|text|prompt_wav, and "
                f"“{fields[2]}” is not an audio file"
            )
        name = fold(PurePosixPath(fields[0]).stem if is_audio(fields[0]) else fields[0])
        text = " ".join(fields[said].split())
        if texts.setdefault(name, text) != text:
            raise VoicecheckError(f"{path}, line {number}: “{fields[0]}” already has another text")
        for file in filter(None, [*fields[2:3], *fields[4:]]):
            prompts.add((path.parent / file.replace("\\", "/")).resolve())
    return texts, prompts


def _from_zip(path: Path, scratch: Path, control: Control) -> list[Found]:
    try:
        # macOS writes UTF-8 names without the flag that says so.
        with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
            members = {member: _steps(member) for member in archive.infolist()}
            audio = (steps for steps in members.values() if steps and is_audio(steps[-1]))
            transcripts = {path for steps in audio for path in _transcripts(steps)}
            wanted = {
                member: steps
                for member, steps in members.items()
                if steps and not any(map(is_clutter, steps)) and not member.is_dir()
                if _may_hold_audio(steps[-1]) or steps[-1] == "meta.lst" or steps in transcripts
            }
            _check_count(sum(is_audio(steps[-1]) for steps in wanted.values()), path)
            if sum(member.file_size for member in wanted) > limits.UNPACKED_ZIP_BYTES:
                most = limits.UNPACKED_ZIP_BYTES >> 30
                raise VoicecheckError(f"{path} unpacks to more than the limit of {most} GB")
            for done, member in enumerate(sorted(wanted, key=lambda m: natural_order(m.filename))):
                control.step("Unpacking", done, len(wanted))
                target = scratch.joinpath(*wanted[member])
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as packed, target.open("xb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except UnicodeDecodeError as error:
        raise VoicecheckError(
            f"the names in {path} are not UTF-8; unpack it with your system's own tool, and "
            "import the folder"
        ) from error
    except FileExistsError as error:
        twice = Path(error.filename).relative_to(scratch)
        raise VoicecheckError(f"{path} holds two files called {twice}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise VoicecheckError(f"{path} cannot be unpacked: {error}") from error
    # Zipping a folder wraps its files in that folder's name, which is not a setting.
    children = list(scratch.iterdir())
    return _from_folder(children[0] if len(children) == 1 and children[0].is_dir() else scratch)


def _transcripts(audio: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [(*audio[:-1], PurePosixPath(audio[-1]).stem + end) for end in TRANSCRIPT_SUFFIXES]


def _steps(member: zipfile.ZipInfo) -> tuple[str, ...]:
    """An entry's path with nothing in it that could lead out of the folder it is unpacked in."""
    parts = member.filename.replace("\\", "/").split("/")
    kept = (part for part in parts if part not in ("", os.curdir, os.pardir))
    return tuple(part.replace(":", "_") for part in kept)
