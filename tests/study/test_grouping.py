"""Which imported files become one candidate."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecheck.study.importing.grouping import group
from voicecheck.study.importing.sources import Found

TEXTS = {
    "s01": "Please call the shop.",
    "s02": "The road is closed.",
    "s03": "Please close the door.",
    "s04": "It is a fast car.",
}
FIELDS = {
    "minute": ["1201", "1201", "1201", "1202"],
    "later": ["1211", "1212", "1212", "1212"],
    "slug": ["please_call_the", "the_road_is_clo", "please_close_the", "it_is_a_fast"],
}


def candidates(*patterns):
    """Fill each pattern in for every sentence, and give each pattern's candidates."""
    chance, clips = Random(0), []
    for pattern in patterns:
        pattern, _, only = pattern.partition(" for ")
        for number, sentence in enumerate(TEXTS):
            if sentence in (only or sentence):
                fields = {name: values[number] for name, values in FIELDS.items()}
                token = "".join(chance.choices("abcdefgh123", k=6))
                *folders, name = pattern.format(id=sentence, n=number, x=token, **fields).split("/")
                clips.append((pattern, Found(Path(), tuple(folders), name), sentence))
    labels = group([clip[1:] for clip in clips], TEXTS, lambda _: False)
    found = {}
    for (pattern, *_), label in zip(clips, labels, strict=True):
        found.setdefault(pattern, set()).add("/".join(label))
    return [" ".join(sorted(names)) for names in found.values()]


@pytest.mark.parametrize(
    "patterns",
    [
        ["{id}.wav", "{id}.2.wav"],
        ["out_{id}_seed1.wav", "out_{id}_seed2.wav"],
        ["{id}.wav", "{id} take 2.wav", "{id}-seed=7.wav"],
        ["{id}/try1.wav", "{id}/try2.wav"],
        ["{id}_modelA_20270104_{minute}.wav"],
        ["2027-01-04T{minute}_{id}.wav"],
        ["{id}_T{minute}.wav"],
        ["{x}/{id}.wav"],
        ["{x}/audio.wav"],
        ["tmp{x}_a/{id}_{x}.wav"],
        ["{id}_{slug}.wav"],
        ["zero_shot_{n}.wav"],
        ["{slug}.wav"],
        ["{id}.wav for s01 s02", "{id}.mp3 for s03 s04"],
    ],
    ids=str,
)
def test_one_system_is_one_candidate(patterns):
    assert candidates(*patterns) == [""] * len(patterns)


@pytest.mark.parametrize(
    "expected",
    [
        {"{id}_0.7.wav": "0.7", "{id}_1.0.wav": "1.0"},
        {"{id}_0.7.wav for s01": "0.7", "{id}_1.0.wav for s01": "1.0"},
        {"{id}_16.wav": "16", "{id}_32.wav": "32"},
        {"{id}_1.wav": "1", "{id}_2.wav": "2"},
        {"{id}_-5.wav": "-5", "{id}_+5.wav": "+5", "{id}_5.wav": "5"},
        {"{id}_country.wav": "country", "{id}_intake2.wav": "intake2", "{id}_copy.wav": "copy"},
        {"{id}.wav": "", "{id}_fast.wav": "fast"},
        {"{id}.wav": "", "{id} (1).wav": "(1)"},
        {"{id}.wav": "wav", "{id}.mp3": "mp3"},
        {"{id}/fast.wav": "fast", "{id}/slow.wav": "slow"},
        {"{id}_a_seed1.wav": "a", "{id}_a_seed2.wav": "a", "{id}_b_seed1.wav": "b"},
        {"{id}_a.wav for s01 s02": "a", "{id}_b.wav for s01": "b"},
        {"f5/{id}.wav for s01 s02": "f5", "e2/{id}.wav for s03 s04": "e2"},
        {"f5/{id}.wav for s01": "f5", "e2/{id}.wav for s02": "e2"},
        {"{id}_8000.wav for s01 s02": "8000", "{id}_9000.wav for s03 s04": "9000"},
        {"step1500/{id}.wav": "step1500", "step2500/{id}.wav for s02 s03": "step2500"},
        {
            "{id}_modelA_20270104_{minute}.wav": "modelA",
            "{id}_modelB_20270104_{later}.wav": "modelB",
        },
        {"{x}/{id}_f5.wav": "f5", "{x}/{id}_e2.wav": "e2"},
        {"f5/{x}/audio.wav": "f5", "e2/{x}/audio.wav": "e2"},
        {"f5_{n}.wav": "f5", "e2_{n}.wav": "e2"},
        {"{n}_16.wav": "16", "{n}_32.wav": "32"},
        {"{id}_a:b.wav": "a_b", "{id}_a?b.wav": "a_b~2"},
    ],
    ids=lambda expected: str(list(expected)),
)
def test_two_systems_are_two_candidates(expected):
    assert candidates(*expected) == list(expected.values())


def test_a_repeat_that_nothing_explains_is_set_apart_and_the_rest_stay_together():
    found = candidates("out_{n}.wav for s02 s03 s04", "out_0.wav for s01", "out_9.wav for s01")
    assert found == ["out", "out_0", "out_9"]


WORDS = st.sampled_from(["a", "A", "b", "7", "0.7", "1201", "1202", "20270104", "the"])
STEPS = st.lists(WORDS, min_size=1, max_size=3).map("_".join)


@given(st.sets(st.tuples(st.lists(STEPS, max_size=2).map(tuple), STEPS, st.sampled_from([*TEXTS]))))
def test_without_a_seed_no_candidate_has_a_sentence_twice(paths):
    clips = [(Found(Path(), folders, f"{id_}_{stem}.wav"), id_) for folders, stem, id_ in paths]
    names = ["/".join(label).lower() for label in group(clips, TEXTS, lambda _: False)]
    assert len({(name, id_) for name, (_, id_) in zip(names, clips, strict=True)}) == len(clips)
