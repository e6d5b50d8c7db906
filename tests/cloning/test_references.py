"""References: their scripts, their silence, their names, and the kit."""

import io
import shutil
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest
import soundfile
from helpers import files_in, hiss, joined, silence, tone

from voicecheck import VoicecheckError
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.cloning.references import SCRIPTS
from voicecheck.measure.networks import piper


@pytest.fixture(scope="module")
def speech():
    return piper.speak(SCRIPTS["English"], "john")


def test_the_english_script_suits_every_cloner_even_when_read_slowly(speech):
    assert 4 < speech.seconds < 10 / 1.5


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("quiet", [silence(16), hiss(16, 0.003)], ids=["digital", "room"])
def test_silence_is_trimmed_wherever_it_is(study, speech, place, quiet):
    click = hiss(0.02, 0.2)  # The key that starts or ends a recording.
    parts = [speech, speech]
    parts.insert(place, joined(silence(1), click, quiet).at_rate(speech.rate))
    path = study.folder.root / "reference/mine.wav"
    joined(*parts).save(path)
    before = path.read_bytes()
    found = study.references()["mine"]
    assert found.seconds == pytest.approx(2 * speech.seconds, abs=2)
    sent, _ = soundfile.read(io.BytesIO(found.wav))
    assert np.square(sent).sum() > 2 * 0.995 * np.square(speech.samples).sum()
    assert "of silence is trimmed" in found.length
    assert path.read_bytes() == before


def test_a_soft_ending_that_the_detector_misses_is_kept(study, speech):
    ending = hiss(0.3, 0.02)
    sounding = Clip(speech.samples[: np.flatnonzero(abs(speech.samples) > 0.02)[-1]], speech.rate)
    joined(sounding, ending, silence(3)).save(study.folder.root / "reference/mine.wav")
    assert study.references()["mine"].seconds > sounding.seconds + 0.25


def test_a_kit_of_several_references_needs_a_name(study, voicecheck, tmp_path):
    root = study.folder.root
    tone(330, 4).save(root / "reference/ja.flac")
    refused = voicecheck("kit", root, tmp_path / "kit")
    assert refused.returncode == 2
    assert "(ja, mine); choose with --reference" in refused.stderr
    done = voicecheck("kit", root, tmp_path / "kit", "--reference", "ja")
    assert "ja has no transcript" in done.stdout
    assert decode(tmp_path / "kit/reference.wav").seconds == 4


def test_files_with_one_stem_are_told_apart(study):
    tone().save(study.folder.root / "reference/old/mine.wav")
    assert list(study.references()) == ["mine.wav", "old/mine.wav"]


def test_the_command_trims_renames_and_lists(study, voicecheck):
    root = study.folder.root
    done = voicecheck(
        "reference", root, "mine", "--trim", 1, 4, "--text", "My voice.", "--rename", "en"
    )
    assert done.stdout.endswith("en (3.0 s): My voice.\n")
    assert sorted(files_in(root / "reference")) == ["en.flac", "en.txt"]
    assert {path.name for path in root.glob(".trash/*/reference/*")} == {"mine.wav", "mine.txt"}


def test_a_bad_edit_changes_nothing(study):
    tone().save(study.folder.root / "reference/ja.wav")
    before = files_in(study.folder.root / "reference")
    for name in ("JA", "a,b", "../x"):
        with pytest.raises(VoicecheckError):
            study.rename_reference("mine", name)
    for span in ((3, 1), (9, 12), (-1, 2), (float("nan"), 2), (0, float("nan"))):
        with pytest.raises(VoicecheckError, match="next to nothing"):
            study.trim_reference("mine", *span)
    assert files_in(study.folder.root / "reference") == before
    assert not list(study.folder.root.glob(".trash/*"))


def test_a_transcript_in_capitals_is_read_and_follows_its_reference(study):
    folder = study.folder.root / "reference"
    (folder / "mine.txt").rename(folder / "mine.TXT")
    study.rename_reference("mine", "en")
    assert study.references()["en"].transcript == "This is my voice."
    study.trim_reference("en", 1, 4, transcript="My voice.")
    assert sorted(files_in(folder)) == ["en.TXT", "en.flac"]
    assert study.references()["en"].transcript == "My voice."


@pytest.mark.parametrize("zipped", [False, True])
def test_a_transcript_in_capitals_is_imported(study, tmp_path, zipped):
    source = tmp_path / "recorder"
    tone(330).save(source / "REC1.wav")
    (source / "REC1.TXT").write_text("From the recorder.")
    study.import_audio(
        shutil.make_archive(source, "zip", source) if zipped else source, into="reference"
    )
    assert study.references()["REC1"].transcript == "From the recorder."


@pytest.mark.parametrize(
    "edit", [lambda s: s.rename_reference("mine", "en"), lambda s: s.trim_reference("mine", 1, 4)]
)
def test_an_edit_waits_for_whoever_is_moving_files(study, edit):
    study.references()  # So that the edit has nothing slow left to load.
    with ThreadPoolExecutor(1) as pool:
        with study.folder.locked():
            editing = pool.submit(edit, study)
            assert not wait([editing], 1).done
        editing.result()
