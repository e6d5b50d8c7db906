"""Leading a new user from step to step, and the Help menu."""

import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

from crowded import crowded_result
from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QShortcut

from voicecheck.core.ruler import Axis
from voicecheck.gui.shell import manual
from voicecheck.gui.shell.guide import next_step

ROOT = Path(__file__).parents[2]


def test_a_new_study_opens_on_the_reference_and_leads_on(user, unscored, tmp_path):
    window, guide, full = user.window, user.window.guide, crowded_result()
    window.open_study(tmp_path / "new")
    unscored(replace(full, candidates=(), takes=(), references=()))
    assert window.record.isVisible() and window.record.part == "reference"
    assert guide.title.text() == "Step 1 of 5" and not guide.link.isVisible()
    unscored(replace(full, candidates=(), takes=full.takes[:3]))
    assert "3 of 10" in guide.advice.text()
    guide.link.click()
    assert window.record.part == "takes" and not guide.link.isVisible()
    unscored(replace(full, candidates=()))
    user.press("Ctrl+G")
    assert window.clones.isVisible()
    unscored(full)
    user.press("Ctrl+G")
    assert window.listen.isVisible()


def test_a_study_that_has_begun_opens_on_its_takes(user, crowd):
    crowd.open_study(user.model.study.root)
    assert crowd.record.isVisible() and crowd.record.part == "takes"


def test_the_steps_ask_only_for_what_is_lacking():
    def step(result, listened=False, decided=None):
        found = next_step(result, listened=listened, decided=decided)
        return found.number, found.page

    full = crowded_result()
    assert step(replace(full, references=(), takes=full.takes[:2])) == (4, "listen")
    assert step(replace(full, takes=full.takes[:1])) == (2, "record")
    assert step(full.at(dict.fromkeys(Axis, 1.4))) == (3, "verdict")
    assert step(full, listened=True) == (5, "verdict")
    assert step(full, decided=full.leader) == (None, "clones")
    assert step(full.at(dict.fromkeys(Axis, 1.4)), decided=full.leader) == (None, "verdict")


def test_the_keys_page_has_every_key(user):
    user.press("Ctrl+/")
    assert user.dialog().text.toPlainText().startswith("Keys")
    rows = re.findall(r"^\| (.+?) \|", (ROOT / "docs/keys.md").read_text(encoding="utf-8"), re.M)
    listed = {*" ".join(rows).replace(",", " ").split(), *"23456789", "Return"}
    keys = [one.key() for one in user.window.findChildren(QShortcut)]
    keys += [one.shortcut() for one in user.window.findChildren(QAction)]
    assert {key.toString() for key in keys} - listed == {"", "Ctrl+F"}  # The manual shows its own.


def test_the_manual_follows_links_and_finds_words_on_other_pages(user):
    user.press("F1")
    shown = user.dialog()
    assert shown.text.toPlainText().startswith("A first study")
    shown.text.anchorClicked.emit(QUrl("listening.md#sending-a-test"))
    assert shown.text.textCursor().block().text() == "Sending a test"
    assert shown.text.viewport().rect().contains(shown.text.cursorRect())
    shown.search.setText("mcnemar")
    shown.search.returnPressed.emit()
    assert shown.text.textCursor().selectedText() == "McNemar"
    assert shown.isVisible() and not shown.isModal()


def test_the_manual_is_read_from_an_installed_wheel(tmp_path):
    from hatchling.builders.wheel import WheelBuilder

    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    program = "from voicecheck.gui.shell.manual import pages; print(*pages(), sep='\\n')"
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path / "site", text=True
    )
    installed = [Path(line) for line in printed.splitlines()]
    assert all(path.is_relative_to(tmp_path) for path in installed)
    assert [p.read_bytes() for p in installed] == [p.read_bytes() for p in manual.pages()]
