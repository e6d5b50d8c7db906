import shutil
import zipfile

import pytest
from helpers import NEITHER, READY, files_in, silence

from voicecheck.cloning.kit import write_kit
from voicecheck.measure.networks import piper
from voicecheck.study import edits
from voicecheck.study.folder import CLONES, TAKES
from voicecheck.study.importing.copying import import_audio
from voicecheck.study.scoring import score_study
from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control


@pytest.fixture
def source(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def bring(bare, meter):
    return lambda *paths, **how: import_audio(bare, paths, meter, Control(), **{"name": "x"} | how)


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def placed(study):
    return {e.path.read_text(): (e.group, e.sentence) for e in study.contents().of(CLONES)}


@pytest.mark.parametrize(
    "layout",
    [
        {"a/S01.WAV": ("x/a", "s01"), "b/deep/s02.3.mp3": ("x/b/deep", "s02")},
        {
            "out_s01_seed1.wav": ("x", "s01"),
            "out_s01_seed2.wav": ("x", "s01"),
            "out_s02_seed1.wav": ("x", "s02"),
        },
        {f"{s}_{n}.wav": (f"x/{n}", s) for s in ("s01", "s02") for n in ("nfe16", "nfe32")},
        {"s01_a.wav": ("x/a", "s01"), "s02_a.wav": ("x/a", "s02"), "s01_b.wav": ("x/b", "s01")},
        {"s01_T1017.wav": ("x", "s01"), "s02_T1018.wav": ("x", "s02")},
        {f"{s}/{n}.wav": (f"x/{n}", s) for s in ("s01", "s02") for n in ("fast", "slow")},
    ],
)
def test_pairing_by_id(bare, bring, source, layout):
    make(source, *layout)
    bring(source)
    assert placed(bare) == layout


def test_pairing_by_what_is_said_through_a_heavy_accent(bare, bring, source, demo_folder):
    clones = sorted((demo_folder / "clones" / NEITHER).iterdir())
    for number, clone in enumerate(reversed(clones)):
        shutil.copy(clone, source / f"zero_shot_{number}.wav")
    before = files_in(source)
    assert bring(source).doubts == []
    assert files_in(bare.root / "clones/x") == files_in(demo_folder / "clones" / NEITHER)
    again = bring(source)
    assert (again.added, again.already_there, files_in(source)) == ([], 8, before)


def test_doubtful_files_are_kept_listed_and_settled(bare, bring, source, meter):
    text = "Purple elephants never travel without their umbrellas."
    piper.speak(text, "john").save(source / "1.wav")
    silence().save(source / "2.wav")
    unknown, silent = bring(source).doubts
    assert "elephants" in unknown.reason
    assert "silent" in silent.reason
    assert len(score_study(bare, meter).candidates[0].misspoken) == 2
    edits.pair(bare, unknown.file, None, text)
    candidate = score_study(bare, meter).candidates[0]
    assert [clip.file for clip in candidate.misspoken] == [silent.file]
    assert (candidate.clips[1].sentence, candidate.clips[1].problem) == ("s09", None)


def test_nothing_is_overwritten_unasked(bare, bring, source):
    for content, replace in (("first", False), ("second", False), ("third", True)):
        (source / "s01.wav").write_text(content)
        bring(source, replace=replace)
        assert (
            list(placed(bare))
            == {"first": ["first"], "second": ["first", "second"], "third": ["third"]}[content]
        )
    assert {b"first", b"second"} <= set(files_in(bare.root / ".trash").values())


def test_replacing_keeps_what_is_in_the_source_and_passes_over_a_broken_link(bare, bring, source):
    make(source, "s01.wav")
    bring(source)
    make(source, "s01.2.wav")
    (source / "s02.wav").symlink_to("nowhere")
    assert "s02.wav" in bring(source, replace=True).refused[0]
    assert list(placed(bare)) == ["s01.wav", "s01.2.wav"]


def test_a_new_reference_never_gets_the_old_transcript(bare, bring, source):
    before = files_in(bare.root / "reference")
    silence().save(source / "reference.wav")
    outcome = bring(source, part="reference", replace=True)
    assert list(files_in(bare.root / "reference")) == ["reference.wav"]
    outcome.as_change(bare).undo(bare)
    assert files_in(bare.root / "reference") == before


def test_a_zip_cannot_reach_outside_the_study(bare, bring, tmp_path):
    with zipfile.ZipFile(tmp_path / "out.zip", "w") as archive:
        for name in ("../../s01.wav", "/abs/s02.wav", "a\\s03.wav", "__MACOSX/._s04.wav"):
            archive.writestr(name, name)
    bring(tmp_path / "out.zip")
    assert sorted(placed(bare).values()) == [("x", "s01"), ("x/a", "s03"), ("x/abs", "s02")]


def test_a_zip_past_the_limit_or_damaged_is_refused(bare, bring, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "out.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("s01.wav", bytes(2000))
    (tmp_path / "cut.zip").write_bytes((tmp_path / "out.zip").read_bytes()[:-30])
    monkeypatch.setattr(limits, "UNPACKED_ZIP_BYTES", 1000)
    for name, cause in (("out.zip", "limit"), ("cut.zip", "cannot be unpacked")):
        with pytest.raises(VoicecheckError, match=cause):
            bring(tmp_path / name)
    assert not placed(bare)


def test_the_kit_goes_out_and_its_list_comes_back(bare, bring, source):
    write_kit(bare, source)
    rows = [line.split("|") for line in (source / "meta.lst").read_text().splitlines()]
    transcript = (bare.root / "reference/reference.txt").read_text().strip()
    assert rows == [
        [id_, transcript, "reference.wav", text] for id_, text in bare.sentences().items()
    ]
    extra = "\r\nutt9|Hi.|reference.wav|A new sentence.|truth/utt9.wav\r\n"
    (source / "meta.lst").write_text("\ufeff" + (source / "meta.lst").read_text() + extra)
    make(source, "s02.wav", "utt9.wav", "truth/utt9.wav")
    bring(source / "meta.lst")
    assert placed(bare) == {"s02.wav": ("x", "s02"), "utt9.wav": ("x", "s09")}
    assert bare.sentences()["s09"] == "A new sentence."


def test_a_kit_overwrites_only_an_earlier_kit(bare):
    with pytest.raises(VoicecheckError, match="already has"):
        write_kit(bare, bare.root)


def test_takes_are_brought_in_the_same_way(bare, bring, source, demo_folder):
    shutil.copy(demo_folder / f"clones/{READY}/s05.wav", source / "New Recording 3.wav")
    assert bring(source, part=TAKES).added == ["takes/s05.2.wav"]
