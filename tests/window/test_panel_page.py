"""A panel in the window, and deciding."""

import shutil

from driving import row_headings, verdict_of
from helpers import LEAKY, READY, STRANGER
from PySide6.QtGui import QAction

from voicecheck import Study


def make_panel(demo_folder, root):
    for person in ("aiko", "<b>ben"):
        shutil.copytree(demo_folder, root / person)
    shutil.rmtree(root / "<b>ben/clones" / READY)
    shutil.copytree(root / "<b>ben/clones" / LEAKY, root / "<b>ben/clones" / READY)
    (root / "broken").mkdir()
    (root / "broken/sentences.csv").write_text("no header")
    return root


def shown(user):
    page = user.window.panel
    user.until(lambda: page.model.complete and not page.model.scoring)
    user.until(lambda: page.headline.text() == page.model.result.headline)
    return page


def test_from_a_panel_to_a_person_and_back(user, demo_folder, tmp_path):
    root = make_panel(demo_folder, tmp_path / "panel")
    user.window.open_study(root)
    page = shown(user)
    assert [
        (name, page.people.text(row, 0)) for row, name in enumerate(row_headings(page.people))
    ] == [
        ("<b>ben", "▲ Accent leakage"),
        ("broken", "○ Not measured"),
        ("aiko", "● Ready"),
    ]
    assert "Accent leakage: <b>ben" in page.notes.toPlainText()
    points = {name: point for name, _, point in page.model.result.points(READY)}
    user.click(page.chart, page.chart.place(*points["<b>ben"]))
    user.until(lambda: verdict_of(user, READY) == "accent_leakage")
    assert (user.model.study.root.name, user.window.verdict.table.key) == ("<b>ben", READY)
    shutil.rmtree(root / "<b>ben/clones" / READY)
    shutil.copytree(demo_folder / "clones" / READY, root / "<b>ben/clones" / READY)
    user.press("Alt+Left", "Ctrl+1")
    assert user.window.shows_panel
    user.until(lambda: page.candidates.text(0, 1) == "2 of 2")
    page.target.setValue(10)
    user.until(lambda: "at least 10% of people" in page.headline.text())
    shown(user)
    user.press("Ctrl+S", "Return")
    user.told("Wrote")
    assert "at least 10%" in next(root.glob("report-*.html")).read_text(encoding="utf-8")
    assert user.model.recent()[0] == root
    assert not (root / "sentences.csv").exists()


def test_a_broken_study_says_why_and_the_keyboard_opens_another(user, demo_folder, tmp_path):
    user.window.open_study(make_panel(demo_folder, tmp_path / "panel"))
    page = shown(user)
    page.people.setFocus()
    page.people.select("broken")
    user.press("Return")
    user.told("needs a header row")
    assert user.window.shows_panel
    user.press("Down", "Return")
    assert user.window.shows_study and user.model.study.root.name == "aiko"
    user.open(tmp_path / "new")
    assert not user.window.back.isVisible()


def test_importing_a_panel(user, demo_folder, tmp_path):
    shutil.copytree(demo_folder, tmp_path / "export/aiko")
    actions = user.window.findChildren(QAction)
    next(action for action in actions if "Import a panel" in action.text()).trigger()
    dialog = user.dialog()
    dialog.tree.setText(str(tmp_path / "export"))
    dialog.panel.setText(str(tmp_path / "panel"))
    dialog.accept()
    assert shown(user).model.result[READY].verdicts == {"aiko": "ready"}
    assert "for 1 person" in user.dialog().notes.toPlainText()


def test_a_study_opens_on_its_decision_and_says_when_the_evidence_changes(user, demo):
    user.open(demo.root)
    page = user.window.verdict
    page.table.select(STRANGER)
    user.press("Ctrl+D")
    user.dialog().why.setText("It will do")
    user.press("Return")
    user.until(lambda: page.decided.text().endswith(f"{STRANGER}."))
    assert Study(demo.root).decisions()[0].why == "It will do"
    user.open(demo.root)
    assert (page.table.key, page.decided.isVisible()) == (STRANGER, True)
    assert "changed" not in page.decided.text()
    (demo.root / "clones" / STRANGER / "s01.wav").unlink()
    user.until(lambda: "The evidence has changed since" in page.decided.text())


def test_faults_and_settings_get_tabs_and_columns(user, bare, demo_folder):
    for name in ("f5/nfe=16", "f5/nfe=32"):
        shutil.copytree(demo_folder / "clones" / READY, bare.root / "clones" / name)
    user.resize(1280, 720)
    user.open(bare.root)
    page = user.window.verdict
    assert [page.table.text(row, 1) for row in (0, 1)] == ["16", "32"]
    page.tabs.setCurrentWidget(page.effects)
    assert "the cloner ignored this setting" in page.effects.notes.toPlainText()
    assert not page.tabs.isTabVisible(page.tabs.indexOf(page.faults))
    shutil.copy(bare.root / "clones/f5/nfe=16/s02.wav", bare.root / "clones/f5/nfe=16/s01.wav")
    user.until(lambda: page.tabs.isTabVisible(page.tabs.indexOf(page.faults)))
    page.tabs.setCurrentWidget(page.faults)
    assert [page.faults.table.text(0, column) for column in (0, 1)] == ["f5/nfe=16", "s01.wav"]
    assert "words" in page.faults.table.text(0, 2)
