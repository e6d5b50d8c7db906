"""A clip of an earlier sentence or reference is not judged."""

import pytest
from cloner_mock import cloner_server
from helpers import tone

from voicecheck.study.staleness import NEW_REFERENCE, REWORDED, stale_clips


@pytest.fixture
def generate(study):
    with cloner_server() as (url, _):
        yield lambda **grid: study.generate("x", cloner="fish", url=url, grid=grid)


def stale(study):
    found = stale_clips(study.folder, study.folder.contents())
    return {entry.file.removeprefix("clones/"): reason for entry, reason in found.items()}


def test_a_reworded_sentence_is_unmeasured_until_it_is_generated_again(study, generate):
    def reasons():
        return [(c.voice.reason, c.pronunciation.reason) for c in study.score()["x"].clips]

    generate()
    before = reasons()
    study.folder.set_sentences({"a": "The first one.", "b": "Another one."})
    assert reasons() == [before[0], (REWORDED, REWORDED)]
    assert study.score()["x"].clips[1].faults == ()
    generate()
    assert reasons() == before


def test_a_clip_that_the_user_put_in_its_place_is_not_stale(study, generate):
    generate()
    study.folder.set_sentences({"a": "A new one.", "b": "Another one."})
    tone(500).save(study.folder.root / "clones/x/a.wav")
    study.rename("x", "y")
    assert stale(study) == {"y/b.wav": REWORDED}


@pytest.mark.parametrize("file", ["mine.wav", "newer.flac"])
def test_a_replaced_reference_makes_stale_what_generate_would_trash(study, generate, file):
    generate()
    (study.folder.root / "reference/mine.wav").unlink()
    assert stale(study) == {}
    tone(330, 6).save(study.folder.root / "reference" / file)
    assert stale(study) == {"x/a.wav": NEW_REFERENCE, "x/b.wav": NEW_REFERENCE}
    assert (generate().stale, stale(study)) == (2, {})


def test_only_the_reference_that_changed_counts(study, generate):
    folder = study.folder.root / "reference"
    tone(330, 6).save(folder / "ja.wav")
    generate(reference=["mine", "ja"])
    study.rename_reference("mine", "en")
    assert stale(study) == {}
    study.trim_reference("ja", 1, 5)
    assert list(stale(study)) == ["x/reference=ja/a.wav", "x/reference=ja/b.wav"]
    (folder / "ja.flac").unlink()
    assert stale(study) == {}
