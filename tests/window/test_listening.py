"""What really leaves the speaker."""

import numpy as np
import pyloudnorm
import pytest
from driving import RATE, locate, needs_sound
from helpers import LEAKY, READY, joined, silence, tone
from PySide6.QtCore import QPointF

from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.measure.networks import piper

pytestmark = needs_sound


def listen(user, study):
    user.open(study.root, "listen")
    view = user.window.listen.side_by_side
    user.until(
        lambda: view.tracks.tracks and all(t.absence != "Loading…" for t in view.tracks.tracks)
    )
    return view


def keys_of(view):
    return {track.name: str(key) for key, track in enumerate(view.tracks.tracks, start=1)}


def test_every_row_is_equally_loud_in_both_ears_to_its_end(user, bare, demo_folder, tmp_path):
    clone = decode(demo_folder / f"clones/{READY}/s01.wav").between(0, 1.6)
    Clip(clone.samples / 30, clone.rate).at_rate(8000).save(bare.root / "clones/quiet/s01.wav")
    ending = tone(1000, 0.02, 0.9)
    joined(Clip(clone.samples * 1.4, clone.rate), ending).at_rate(96_000).save(
        bare.root / "clones/loud/s01.wav"
    )
    keys = keys_of(listen(user, bare))
    loudness = []
    for key in (keys[name] for name in ("You", "Model", "quiet", "loud")):
        with user.overhearing(tmp_path / "heard") as heard:
            user.press(key)
            user.until_quiet()
        left, right = heard().T
        assert np.array_equal(left, right)
        assert np.abs(left).max() < 1
        loudness.append(pyloudnorm.Meter(RATE).integrated_loudness(np.trim_zeros(left)))
    assert np.ptp(loudness) < 1
    assert locate(ending.at_rate(RATE).samples, left)[1] > 0.98


def test_a_switch_goes_on_at_the_same_word(user, bare, tmp_path):
    text = bare.sentences()["s01"]
    joined(piper.speak(text, "john", pace=0.8), silence(3)).save(bare.root / "clones/a/s01.wav")
    joined(silence(2, 22_050), piper.speak(text, "ljspeech", pace=1.4)).save(
        bare.root / "clones/b/s01.wav"
    )
    view = listen(user, bare)
    a, b = sorted(view.tracks.tracks[2:], key=lambda track: track.name)
    with user.overhearing(tmp_path / "heard") as heard:
        user.press(keys_of(view)["a"])
        user.until(
            lambda: (now := user.window.playback.now()) and now[1] > a.timeline.words[3].start
        )
        user.press(keys_of(view)["b"])
        user.until_quiet()
    sound, first, second = heard()[:, 0], a.loaded.sound.clip, b.loaded.sound.clip
    # When each clip would have started, had it played whole; and from when the output is b's.
    a_zero = locate(first.between(0.1, 0.4).samples, sound)[0] - round(0.1 * RATE)
    late = b.timeline.words[-1].start
    b_zero = locate(second.between(late, late + 0.3).samples, sound)[0] - round(late * RATE)
    frames = np.arange(a_zero, a_zero + 2 * RATE, 480)
    still_a = [
        at
        for at in frames
        if np.corrcoef(
            sound[at : at + 480] + 1e-9 * np.arange(480),
            first.samples[at - a_zero :][:480] + 1e-9 * np.arange(480)[::-1],
        )[0, 1]
        > 0.999
    ]
    switch = still_a[-1] + 480

    def place(track, seconds):
        """In words: 3.5 is halfway through the fourth."""
        starts = [word.start for word in track.timeline.words]
        return np.interp(seconds, starts, range(len(starts)))

    left_at = place(a, (switch - a_zero) / RATE)
    assert 2.8 < left_at < 5
    assert place(b, (switch - b_zero) / RATE) == pytest.approx(left_at, abs=0.3)


def test_switches_do_not_click(user, bare, tmp_path):
    for name, hertz in (("a", 201), ("b", 263)):
        tone(hertz, 6, rate=RATE).save(bare.root / f"clones/{name}/s01.wav")
    listen(user, bare)
    with user.overhearing(tmp_path / "heard") as heard:
        for key in ("3", "4", "3", "4", "4", "Space"):
            user.press(key)
            user.qtbot.wait(137)
    sound = heard()[:, 0]
    assert sound.max() > 0.02
    assert np.abs(np.diff(sound)).max() < 1.3 * sound.max() * 2 * np.pi * 263 / RATE


def rows_played(user):
    played = []

    def note():
        now = user.window.playback.now()
        if now and now[0] not in played:
            played.append(now[0])
        return played and not now

    user.until(note)
    return played


def test_words_loop_across_rows_and_play_three_ways(user, demo):
    view = listen(user, demo)
    tracks, now = view.tracks, user.window.playback.now
    user.click(tracks, tracks.word_centre(0, 3))
    leaky = [track.name for track in tracks.tracks].index(LEAKY)
    user.press(str(leaky + 1))
    word = tracks.tracks[leaky].timeline.words[3]
    assert (now()[0].loop_from, now()[0].end) == pytest.approx((word.start, word.end), abs=1e-3)
    user.qtbot.wait(round(2000 * (word.end - word.start)))
    assert word.start - 0.01 <= now()[1] <= word.end
    user.press("Esc")
    assert "underline" in view.text.text()
    view.text.linkActivated.emit("3")
    assert [cue.tag for cue in rows_played(user)] == [0, 1, leaky]
    below = QPointF(0, 25)
    user.drag(tracks, tracks.word_centre(0, 1) + below, tracks.word_centre(0, 2) + below)
    user.press("A")
    assert [cue.tag for cue in rows_played(user)] == [0, 1, 2, 3, 4, 5]


def test_arrows_pictures_and_choosing_rows(user, demo):
    view = listen(user, demo)
    user.press("Right", "Right", "S", "P")
    user.until(lambda: (loaded := view.tracks.tracks[0].loaded) and loaded.pictures)
    user.until(lambda: any("holds text" in track.absence for track in view.tracks.tracks))
    assert view.sentence == "s03"
    user.press("C")
    user.press("Space", "Return")
    assert READY not in [track.name for track in view.tracks.tracks]
