"""What each setting of a grid does."""

from dataclasses import replace
from itertools import product

import pytest
from helpers import result_of

from voicecheck.core.details import Details
from voicecheck.core.ruler import Axis
from voicecheck.core.settings import effects, varied

HARDNESS = (0.0, -0.3, 0.2, -0.1)  # Of each sentence. Pairing must cancel it.


def with_audio(result):
    def filed(candidate):
        clips = (
            replace(c, digest=candidate.name + c.file, holds_speech=True) for c in candidate.clips
        )
        return replace(candidate, clips=tuple(clips))

    return replace(result, candidates=tuple(map(filed, result.candidates)))


def grid():
    """nfe=32 adds 0.2 to voice, cfg=3 takes 0.1 from pronunciation, and sway does nothing."""
    made = {
        f"f5/nfe={nfe},cfg={cfg},sway={sway}": [
            (0.6 + 0.2 * (nfe == 32) + hard, 0.9 - 0.1 * (cfg == 3) + hard) for hard in HARDNESS
        ]
        for nfe, cfg, sway in product((32, 8), (2, 3), ("on", "off"))
    }
    return with_audio(result_of(**made))


def test_each_setting_has_its_own_effect_on_each_axis():
    nfe, cfg, sway = effects(grid())
    assert (nfe.system, nfe.setting, nfe.baseline, nfe.value) == ("f5", "nfe", "8", "32")
    assert [d.mean for d in nfe.axes.values()] == pytest.approx([0.2, 0])
    assert [d.outcome for d in cfg.axes.values()] == ["no clear difference", "worse"]
    assert nfe.axes[Axis.VOICE].interval.margin == pytest.approx(0, abs=1e-9)
    assert len(nfe.axes[Axis.VOICE].by_pair) == 4  # A sentence counts once, not once a pair.
    assert [e.ignored for e in (nfe, cfg, sway)] == [False, False, True]


def test_only_candidates_of_one_system_that_differ_in_one_setting_are_paired():
    scores = [(0.5, 0.5)] * 3
    names = "f5/nfe=8,cfg=1", "f5/nfe=16,cfg=2", "e2/nfe=32,cfg=1", "plain"
    assert effects(result_of(**dict.fromkeys(names, scores))) == []


def test_noted_settings_count_as_those_in_a_name_do():
    result = result_of(fast=[(0.5, 0.5)] * 3, slow=[(0.7, 0.5)] * 3)
    details = {
        "fast": Details({"nfe": "8", "seed": "1"}),
        "slow": Details({"nfe": "64", "seed": "1"}),
    }
    result = replace(result, details=details)
    assert varied(result) == ["nfe"]
    assert effects(result)[0].axes[Axis.VOICE].mean == pytest.approx(0.2)


def test_a_systems_first_candidate_belongs_to_its_grid():
    result = result_of(**{"fish": [(0.5, 0.5)] * 3, "fish/top_k=2": [(0.6, 0.5)] * 3})
    assert varied(result) == ["top_k"]
    (effect,) = effects(replace(result, details={"fish": Details({"top_k": "1"})}))
    assert (effect.system, effect.baseline, effect.value) == ("fish", "1", "2")


def test_identical_means_the_same_on_every_sentence_in_common():
    same = [(0.51, 0.6), (0.52, 0.6), (0.53, 0.6)]
    result = with_audio(result_of(a=same, short=same[:2], other=[same[0], (0.9, 0.9)]))
    assert result.identical == {"a": ["short"], "short": ["a"]}
    assert result_of(a=same, b=same).identical == {}  # Numbers alone are not audio.
