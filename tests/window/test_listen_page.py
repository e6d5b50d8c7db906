"""The Listen page on a hand-made result: its rows, its faults, and tests that are sent away."""

import re
from dataclasses import replace

import pytest
from driving import needs_sound
from listeners import (
    GOOD,
    POOR,
    THIRD,
    answer,
    begin,
    chromium,
    finish,
    needs_chromium,
    opened,
    tone_study,
    with_clips,
)
from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QFileDialog

from voicecheck.core.faults import Fault, FaultKind
from voicecheck.core.ruler import Axis, Score
from voicecheck.gui.listen.tracks import fitted_word
from voicecheck.gui.widgets.theme import font

pytestmark = needs_sound
FAULTS = (
    Fault(FaultKind.MISSING_WORDS, "“number” is missing", 0.2, 0.2),
    Fault(FaultKind.CLIPPED, "3% of its samples are at full scale", 0.21, 0.3),
    Fault(FaultKind.ECHO, "it rings for 1.2 s"),
)


@pytest.fixture
def view(user, tmp_path, monkeypatch):
    study, result = tone_study(tmp_path / "tones")
    monkeypatch.setattr(user.model, "score_again", lambda: None)
    user.window.open_study(study.root, "listen")
    show(user, result)
    return user.window.listen.side_by_side


def show(user, result):
    user.model.result = result
    user.model.changed.emit()
    user.until(lambda: all(t.loaded for t in user.window.listen.side_by_side.tracks.tracks))


def test_the_leader_comes_first_and_a_screen_reader_is_told_the_rows(view):
    assert [track.name for track in view.tracks.tracks] == ["You", "Model", GOOD, POOR, THIRD]
    assert f"Row 3: {GOOD}\nvoice 90%, pronun. 85%" in view.tracks.accessibleDescription()


def test_a_ratio_past_an_end_is_explained_on_its_row(user, view):
    over = {axis: Score(1.2) for axis in Axis}
    show(user, with_clips(user.model.result, POOR, lambda clip: replace(clip, scores=over)))
    assert "Voice 120% means closer than your own takes" in view.tracks.accessibleDescription()


def test_a_quick_word_is_cut_and_does_not_run_into_the_next(qapp):
    width = QFontMetrics(font(11)).horizontalAdvance("quarterly")
    assert fitted_word("quarterly", font(11), width + 4) == "quarterly"
    assert fitted_word("quarterly", font(11), width).endswith("…")


def test_a_fault_is_heard_by_a_click_or_a_key(user, view):
    show(user, with_clips(user.model.result, POOR, lambda clip: replace(clip, faults=FAULTS)))
    tracks = view.tracks
    tags = tracks.fault_tags(3)
    assert not any(a.intersects(b) for a in tags for b in tags if a is not b)
    user.click(tracks, tags[2].center())
    assert user.window.playback.now()[0].tag == 3
    assert user.messages[-1] == f"{POOR}: Echo: it rings for 1.2 s."
    user.click(tracks, QPointF(tracks.x_at(3, 0.28), tags[1].top() - 3))
    assert "Clipping: 3%" in user.messages[-1]
    user.press("F")
    cue, _ = user.window.playback.now()
    assert cue.start < 0.2 < cue.end
    assert "“number” is missing" in user.messages[-1]
    assert "Echo" in tracks.accessibleDescription()
    user.press("B", "Return")
    assert POOR not in user.window.status.message.text()


def test_it_fits_a_small_screen(user, view):
    page = user.window.listen
    for keys in ((), ("B", "Return"), ("Esc", "B", "Down", "Down", "Return")):
        user.press(*keys)
        assert page.blind.isVisible() == bool(keys)
        # What a 960x540 window leaves beside the sidebar, and between the rulers and the messages.
        assert page.minimumSizeHint().width() <= 780
        assert page.minimumSizeHint().height() <= 370


def test_one_clip_is_rated_for_how_native_it_is(user, view):
    user.press("B", "Down", "Return")
    blind = user.window.listen.blind
    user.until(lambda: blind.may_vote)
    assert [player.isVisible() for player in blind.players] == [True, False, False]
    user.press("B", "Left", "4")
    assert [vote.choice for vote in blind.sitting.votes] == ["4"]


def test_a_label_shows_what_differs_from_a_sibling_that_is_not_shown(user, view):
    result = user.model.result
    names = [f"chatterbox/cfg_weight={c},exaggeration={e}" for c in (0, 1) for e in range(7)]
    grid = tuple(replace(result.candidates[0], name=name) for name in names)
    show(user, replace(result, candidates=grid))
    labels = [track.label for track in view.tracks.tracks[2:]]
    assert [re.findall(r"=(\d)", label) for label in labels] == [["0", str(e)] for e in range(7)]


@needs_chromium
def test_a_test_goes_to_a_browser_and_its_result_stands_beside_the_ruler(
    user, view, tmp_path, monkeypatch
):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "sent"), ""))
    user.press("B", "Down")
    setup = user.dialog()
    assert setup.candidates.ticked() == [GOOD]
    setup.trials.setValue(5)
    setup.send.click()
    assert "at least 12 trials" in setup.problem.text()
    setup.trials.setValue(12)
    setup.send.click()
    user.told("carries your voice")
    with chromium() as browser, opened(browser, tmp_path / "sent.html") as tab:
        begin(tab, "<i>Ann")
        for _ in range(12):
            answer(tab, 1, lambda clip: 0 if clip["hertz"] == 200 else 4)
        code = finish(tab)
    user.press("I")
    answers = user.dialog()
    answers.codes.setPlainText(code[:-1])
    user.press("Ctrl+Return")
    assert "cut short" in answers.problem.text()
    answers.codes.setPlainText(f"Here you are: {code}")
    user.press("Ctrl+Return")
    assert "Imported the answers of <i>Ann" in answers.results.toPlainText()
    remark = "Listeners and ruler agree on pronunciation: listeners 100%"
    assert remark in answers.results.toPlainText()
    user.press("Esc", "Ctrl+3")
    assert remark in user.window.verdict.next_step.notes.toPlainText()
