"""The Clones grid, on a hand-made result."""

from dataclasses import replace

from crowded import BASELINES, FAULTY, GRID, SENTENCES
from driving import row_headings
from helpers import clip
from PySide6.QtCore import Qt

from voicecheck.core.candidate import summarise


def test_sentences_head_the_grid_and_cells_give_scores_or_faults(user, crowd, unscored):
    first, second, third, *_ = SENTENCES
    clips = [
        clip(0.7, 0.85, first),
        clip(0.7, 0.85, second),
        clip(0.7, 0.5, second, "seed2.wav"),
        clip(0.7, 0.85, third, faults=["echo"]),
    ]
    unscored(replace(user.model.result, candidates=(summarise("f5", clips, BASELINES),)))
    user.press("Ctrl+2")
    grid = crowd.clones.table
    heading = grid.model().headerData(1, Qt.Orientation.Horizontal)
    assert " ".join(heading.split()).startswith("1. Could you send me")
    assert [grid.text(0, column) for column in range(5)] == [
        "● 90% / 78%  ! 1",
        "● 90% / 90%",
        "▲ 90% / 20% (2)",
        "! echo",
        "no clip",
    ]
    assert "Found echo in 1 clip" in crowd.clones.about.toPlainText()
    user.press("Right", "Right")
    assert crowd.clones.about.toPlainText().startswith(SENTENCES[second])
    assert grid.clips[0].file == "seed2.wav"


def test_the_selection_is_the_same_on_both_pages_and_in_view(user, crowd):
    user.resize(960, 540)
    crowd.verdict.table.select(FAULTY)
    user.press("Ctrl+2")
    grid = crowd.clones.table
    assert grid.key == FAULTY
    assert grid.viewport().rect().contains(grid.visualRect(grid.currentIndex()).center())
    assert len(set(row_headings(grid))) == len(user.model.result.candidates)
    user.press("Up", "Up", "Ctrl+3")
    assert crowd.verdict.table.key == GRID[-1]


def test_a_new_leader_does_not_take_over_the_notes_being_typed(user, crowd, unscored):
    user.press("Ctrl+2")
    page, result, leader = crowd.clones, user.model.result, user.model.selected
    page.notes.setFocus()
    user.qtbot.keyClicks(page.notes, "Warm")
    better = summarise("new", [clip(0.75, 0.9, name) for name in SENTENCES], BASELINES)
    unscored(replace(result, candidates=(*result.candidates, better)))
    user.qtbot.keyClicks(page.notes, " voice")
    assert user.model.result.leader == "new"
    assert user.model.details[leader].notes == "Warm voice"
