"""Each kind of blind test, from its start to its result, on the keyboard."""

from driving import needs_sound
from helpers import LEAKY, READY, STRANGER
from PySide6.QtWidgets import QAbstractButton, QLabel

from voicecheck.listening import sittings
from voicecheck.listening.contestants import TAKES, is_piper

pytestmark = needs_sound


def start(user, demo, kind, names, trials):
    user.open(demo.root, "listen")
    user.press("B")
    setup = user.dialog()
    user.press(*["Down"] * kind)
    setup.candidates.tick(names)
    setup.trials.setValue(trials)
    user.press("Return")
    return user.window.listen.blind


def answer(user, view, choose):
    """Hear every clip, then vote for the side that `choose` picks from the trial."""
    done = len(view.sitting.votes)
    user.until(user.window.playback.now)
    for number in range(2 if view.sitting.test.question else 3):
        user.press("Left")
        assert len(view.sitting.votes) == done
        user.press(str(number + 1))
        user.until(lambda n=number: "✓" in view.players[n].text())
    shown = [w for kind in (QLabel, QAbstractButton) for w in user.window.findChildren(kind)]
    words = " ".join(w.text() + w.toolTip() for w in shown if w.isVisible())
    assert not any(name in words for name in (*view.sitting.test.contestants, ".wav", "preferred"))
    assert not user.window.listen.side_by_side.isVisible()
    user.press(choose(view.sitting.plan[done]))
    assert len(sittings.sittings(user.model.study.database)[0].votes) == done + 1


def favouring(name):
    return lambda trial: {trial.a: "Left", trial.b: "Right"}.get(name, "Down")


def result(user, view):
    assert not view.outcome.isVisible()
    user.press("Return")
    return view.outcome.toPlainText()


def test_preference_with_an_undo_and_a_pause(user, demo):
    view = start(user, demo, 2, [READY, STRANGER], 6)
    answer(user, view, favouring(READY))
    user.press("Backspace")
    answer(user, view, favouring(STRANGER))
    user.press("Esc", "B")
    user.dialog()
    user.press("End", "Return")
    for _ in range(5):
        answer(user, view, favouring(STRANGER))
    assert f"{STRANGER} preferred to {READY} in 6 of 6, p = 0.03" in result(user, view)
    user.press("Return", "Ctrl+3")
    assert (
        "Listeners and ruler disagree on voice" in user.window.verdict.next_step.notes.toPlainText()
    )


def test_one_candidate_is_rated_between_hidden_anchors(user, demo):
    view = start(user, demo, 0, [STRANGER], 12)
    for done, trial in enumerate(view.sitting.plan):
        user.until(user.window.playback.now)
        for number, key in enumerate("AB"):
            user.press("3", "Left")
            assert len(view.sitting.votes) == done
            user.press(key)
            user.until(lambda n=number: "✓" in view.players[n].text())
        user.press("5" if trial.a == TAKES else "1" if is_piper(trial.a) else "2")
    assert "Listeners and ruler agree on voice: listeners 25%" in result(user, view)


def test_abx(user, demo):
    view = start(user, demo, 3, [READY, LEAKY], 5)
    for _ in range(5):
        answer(user, view, lambda trial: favouring(trial.x)(trial))
    assert "can be told apart: 5 of 5 right, p = 0.03" in result(user, view)


def test_tournament(user, demo):
    view = start(user, demo, 4, [READY, LEAKY, STRANGER], 3)
    for _ in range(3):
        answer(user, view, favouring(LEAKY))
    shown = result(user, view)
    assert f"1. {LEAKY}" in shown
    assert "No clear winner" in shown
