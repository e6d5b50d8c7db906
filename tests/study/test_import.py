import errno
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from helpers import NEITHER, READY, files_in, silence, tone

from voicecheck import Study
from voicecheck.cloning.kit import write_kit
from voicecheck.core.details import Details
from voicecheck.measure.networks import piper
from voicecheck.study import edits
from voicecheck.study.folder import CLONES, TAKES, StudyFolder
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
def add(bare, meter):
    return lambda *paths, **how: import_audio(bare, paths, meter, Control(), **{"name": "x"} | how)


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def placed(study):
    return {e.path.read_text(): (e.group, e.sentence) for e in study.contents().of(CLONES)}


@pytest.fixture
def study(tmp_path):
    return StudyFolder.open(tmp_path / "plain", create=True)


@pytest.fixture
def by_id(study):
    """Import with no meter, since every file has an id."""
    return lambda *paths, **how: import_audio(study, paths, None, Control(), **{"name": "x"} | how)


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_pairing_by_id(study, by_id, source):
    layout = {"a/S01.WAV": ("x/a", "s01"), "b/deep/s02.3.mp3": ("x/b/deep", "s02")}
    make(source, *layout)
    by_id(source)
    assert placed(study) == layout


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["f5/out", "xtts/out"], ["x/f5", "x/xtts"]),
        (["f5/out/s01.wav", "xtts/out/s01.wav"], ["x/f5", "x/xtts"]),
        (["f5/out", "f5/out", "f5/out/../out"], ["x"]),
        (["a/f5", "b/xtts"], ["x/f5", "x/xtts"]),
        (["a/f5", "b/f5", "b/xtts"], ["x/a/f5", "x/b/f5", "x/b/xtts"]),
        (["f5", "F5"], ["x/F5~2", "x/f5"]),
        (["f5", "loose/s01.wav"], ["x", "x/f5"]),
    ],
)
def test_several_sources_stay_apart(study, by_id, source, sources, expected):
    make(source, *(s if s.endswith(".wav") else f"{s}/s01.wav" for s in sources))
    assert sorted(by_id(*(source / s for s in sources)).groups) == expected
    assert sorted(group for group, _ in placed(study).values()) == expected


def test_a_later_clip_joins_the_candidate_that_its_name_made(study, by_id, source):
    make(source, "s01_fast.wav", "s01_slow.wav", "s02_slow.wav")
    by_id(source / "s01_fast.wav", source / "s01_slow.wav")
    assert by_id(source / "s02_slow.wav").added == ["clones/x/slow/s02.wav"]


def test_a_name_in_another_case_is_the_same_candidate(study, by_id, source):
    make(source, "a/Fast/s01.wav", "b/fast/s02.wav")
    by_id(source / "a", name="F5")
    assert by_id(source / "b", name="f5").added == ["clones/F5/Fast/s02.wav"]


def test_a_name_that_windows_refuses_works_only_if_it_is_there_already(study, by_id, source):
    make(source, "nul/s01.wav")
    with pytest.raises(VoicecheckError, match="on Windows"):
        by_id(source, name="f5:v1")
    (study.root / "clones/f5:v1").mkdir()
    assert by_id(source, name="f5:v1").added == ["clones/f5:v1/_nul/s01.wav"]


def test_imports_at_the_same_moment_lose_nothing_and_double_nothing(study, source):
    for batch in range(4):
        make(source, *(f"{batch}/s{number:02}.wav" for number in range(1, 21)))
    together = Barrier(8)

    def run(batch):
        def wait(step):
            if (step.doing, step.done) == ("Copying", 20):
                together.wait(30)

        import_audio(study, [source / str(batch % 4)], None, Control(wait), name="x")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, range(8)))
    assert sorted(files_in(study.root / "clones").values()) == sorted(files_in(source).values())


@pytest.mark.parametrize(
    "bad", [b"<html>502</html>", b"", tone().encoded("wav")[:9000]], ids=["html", "empty", "cut"]
)
def test_an_unreadable_file_replaces_nothing(study, by_id, source, bad):
    tone().save(study.root / "clones/x/s01.wav")
    for name in ("s01.wav", "s02.wav"):
        (source / name).write_bytes(bad)
    (refused,) = by_id(source, replace=True).refused
    assert "s01.wav, and kept the older one" in refused
    assert files_in(study.root / "clones/x") == {"s01.wav": tone().encoded("wav"), "s02.wav": bad}


def test_a_disk_that_fills_part_way_changes_nothing(study, by_id, source, monkeypatch):
    for name in ("s01.wav", "s02.wav"):
        tone(100).save(study.root / "clones/x" / name)
        tone(200).save(source / name)
    before, copy = files_in(study.root), shutil.copyfile

    def fill(original, target):
        copy(original, target)
        if original.name == "s02.wav":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", fill)
    with pytest.raises(OSError, match="No space"):
        by_id(source, replace=True)
    assert files_in(study.root) == before


def test_what_is_not_read_is_named(by_id, tmp_path):
    members = {"s01.wav": "1", "more.zip": "2", "s02.pcm": "3", "notes.txt": "4"}
    inner, raw = by_id(zipped(tmp_path / "a.zip", members)).refused
    assert "more.zip: it is a zip inside" in inner
    assert "s02.pcm: raw PCM" in raw
    with pytest.raises(VoicecheckError, match=r"no audio.*more\.zip"):
        by_id(zipped(tmp_path / "b.zip", {"more.zip": "2"}))


def test_a_zipped_reference_keeps_its_transcript(study, by_id, tmp_path):
    by_id(zipped(tmp_path / "a.zip", {"r/me.wav": "1", "r/me.txt": "Hi."}), part="reference")
    assert files_in(study.root / "reference") == {"me.wav": b"1", "me.txt": b"Hi."}


def test_japanese_names_in_a_zip_that_does_not_flag_them(by_id, tmp_path):
    def unflagged(encoding):
        name = "速い".encode(encoding)
        path = zipped(tmp_path / "a.zip", {"Q" * len(name) + "/s01.wav": "1", "b/s01.wav": "2"})
        path.write_bytes(path.read_bytes().replace(b"Q" * len(name) + b"/", name + b"/"))
        return path

    assert sorted(by_id(unflagged("utf-8")).groups) == ["x/b", "x/速い"]
    with pytest.raises(VoicecheckError, match="not UTF-8; unpack it"):
        by_id(unflagged("shift_jis"))


def test_two_files_of_one_name_in_a_zip_are_not_taken_for_one(by_id, tmp_path):
    with pytest.raises(VoicecheckError, match=r"two files called s01\.wav"):
        by_id(zipped(tmp_path / "a.zip", {"s01.wav": "1", "./s01.wav": "2"}))


@pytest.mark.parametrize("row", ["u1|Hello there.", "u1.wav|Hello there.|prompts/me.wav"])
def test_short_rows_of_a_list(study, by_id, source, row):
    make(source, "u1.wav", *row.split("|")[2:])
    (source / "meta.lst").write_text(row)
    by_id(source)
    assert (placed(study), study.sentences()["s21"]) == ({"u1.wav": ("x", "s21")}, "Hello there.")


def test_a_row_of_three_with_the_text_last_is_not_misread(by_id, source):
    (source / "meta.lst").write_text("u1|me.wav|Hello there.")
    with pytest.raises(VoicecheckError, match="line 1: a row of three"):
        by_id(source)


def test_the_method_is_noted_for_each_candidate_and_keeps_the_notes(study, source):
    make(source, "a/s01.wav", "b/s01.wav")
    study.database.set_details("x/a", Details(notes="Mine"))
    Study(study.root).import_audio(source, name="x", method="trained")
    Study(study.root).import_audio(source, name="x")
    assert study.database.details() == {
        "x/a": Details(notes="Mine", method="trained"),
        "x/b": Details(method="trained"),
    }
    with pytest.raises(VoicecheckError, match="zero-shot or trained"):
        Study(study.root).import_audio(source, name="x", method="magic")


def test_the_command_prints_the_grouping(study, source, voicecheck):
    make(source, "s01_16.wav", "s02_16.wav", "s01_32.wav")
    done = voicecheck("import", study.root, source, "--name", "f5", "--method", "zero-shot")
    assert "f5/16: 2 clips from s01_16.wav and s02_16.wav" in done.stdout
    assert "f5/32: 1 clip from s01_32.wav" in done.stdout
    assert study.database.details()["f5/32"].method == "zero-shot"


def test_pairing_by_what_is_said_through_a_heavy_accent(bare, add, source, demo_folder):
    clones = sorted((demo_folder / "clones" / NEITHER).iterdir())
    for number, clone in enumerate(reversed(clones)):
        shutil.copy(clone, source / f"zero_shot_{number}.wav")
    before = files_in(source)
    assert add(source).doubts == []
    assert files_in(bare.root / "clones/x") == files_in(demo_folder / "clones" / NEITHER)
    again = add(source)
    assert (again.added, again.already_there, files_in(source)) == ([], 8, before)


def test_doubtful_files_are_kept_listed_and_settled(bare, add, source, meter):
    text = "Purple elephants never travel without their umbrellas."
    piper.speak(text, "john").save(source / "1.wav")
    silence().save(source / "2.wav")
    unknown, silent = add(source).doubts
    assert "elephants" in unknown.reason
    assert "silent" in silent.reason
    assert len(score_study(bare, meter).candidates[0].misspoken) == 2
    edits.pair(bare, unknown.file, None, text)
    candidate = score_study(bare, meter).candidates[0]
    assert [clip.file for clip in candidate.misspoken] == [silent.file]
    assert (candidate.clips[1].sentence, candidate.clips[1].problem) == ("s09", None)


def test_nothing_is_overwritten_unasked(bare, add, source):
    first, second, third = (tone(hertz).encoded("wav") for hertz in (100, 200, 300))
    for content, replace, expected in [
        (first, False, {"s01.wav": first}),
        (second, False, {"s01.wav": first, "s01.2.wav": second}),
        (third, True, {"s01.wav": third}),
    ]:
        (source / "s01.wav").write_bytes(content)
        add(source, replace=replace)
        assert files_in(bare.root / "clones/x") == expected
    assert {first, second} <= set(files_in(bare.root / ".trash").values())


def test_replacing_keeps_what_is_in_the_source_and_passes_over_a_broken_link(bare, add, source):
    make(source, "s01.wav")
    add(source)
    tone().save(source / "s01.2.wav")
    (source / "s02.wav").symlink_to("nowhere")
    assert "s02.wav" in add(source, replace=True).refused[0]
    assert files_in(bare.root / "clones/x") == {
        name: (source / name).read_bytes() for name in ("s01.wav", "s01.2.wav")
    }


def test_a_new_reference_never_gets_the_old_transcript(bare, add, source):
    before = files_in(bare.root / "reference")
    silence().save(source / "reference.wav")
    outcome = add(source, part="reference", replace=True)
    assert list(files_in(bare.root / "reference")) == ["reference.wav"]
    outcome.as_change(bare).undo(bare)
    assert files_in(bare.root / "reference") == before


def test_a_zip_cannot_reach_outside_the_study(bare, add, tmp_path):
    with zipfile.ZipFile(tmp_path / "out.zip", "w") as archive:
        for name in ("../../s01.wav", "/abs/s02.wav", "a\\s03.wav", "__MACOSX/._s04.wav"):
            archive.writestr(name, name)
    add(tmp_path / "out.zip")
    assert sorted(placed(bare).values()) == [("x", "s01"), ("x/a", "s03"), ("x/abs", "s02")]


def test_a_zip_past_the_limit_or_damaged_is_refused(bare, add, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "out.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("s01.wav", bytes(2000))
    (tmp_path / "cut.zip").write_bytes((tmp_path / "out.zip").read_bytes()[:-30])
    monkeypatch.setattr(limits, "UNPACKED_ZIP_BYTES", 1000)
    for name, cause in (("out.zip", "unpacks to more than"), ("cut.zip", "cannot be unpacked")):
        with pytest.raises(VoicecheckError, match=cause):
            add(tmp_path / name)
    assert not placed(bare)


def test_the_kit_goes_out_and_its_list_comes_back(bare, add, source):
    write_kit(bare, source)
    rows = [line.split("|") for line in (source / "meta.lst").read_text().splitlines()]
    transcript = (bare.root / "reference/reference.txt").read_text().strip()
    assert rows == [
        [id_, transcript, "reference.wav", text] for id_, text in bare.sentences().items()
    ]
    extra = "\r\nutt9|Hi.|reference.wav|A new sentence.|truth/utt9.wav\r\n"
    (source / "meta.lst").write_text("\ufeff" + (source / "meta.lst").read_text() + extra)
    make(source, "s02.wav", "utt9.wav", "truth/utt9.wav")
    add(source / "meta.lst")
    assert placed(bare) == {"s02.wav": ("x", "s02"), "utt9.wav": ("x", "s09")}
    assert bare.sentences()["s09"] == "A new sentence."


def test_a_kit_overwrites_only_an_earlier_kit(bare, source):
    write_kit(bare, source)
    bare.set_sentences({"a": "Reworded."})
    write_kit(bare, source)
    assert (source / "sentences.txt").read_text().strip() == "Reworded."
    with pytest.raises(VoicecheckError, match="already has"):
        write_kit(bare, bare.root)


def test_takes_are_imported_the_same_way(bare, add, source, demo_folder):
    shutil.copy(demo_folder / f"clones/{READY}/s05.wav", source / "New Recording 3.wav")
    assert add(source, part=TAKES).added == ["takes/s05.2.wav"]
