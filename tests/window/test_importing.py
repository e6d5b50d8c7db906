"""Putting audio and sentences in, from the window."""

from driving import verdict_of

from voicecheck.gui.importing.sentences_dialog import SentencesDialog
from voicecheck.measure.networks import piper


def test_a_dropped_file_with_another_name_gets_its_sentence_typed(user, bare, tmp_path):
    text = "Purple elephants never travel without their umbrellas."
    piper.speak(text, "john", pace=1.1).save(tmp_path / "Voice_2027.wav")
    user.open(bare.root, "clones")
    user.drop(tmp_path / "Voice_2027.wav")
    user.dialog().name.setText("web")
    user.press("Return")
    user.told("1 not paired")
    user.dialog().says.setCurrentText(text)
    user.press("Return")
    user.until(lambda: verdict_of(user, "web") == "ready")
    assert bare.sentences()["s09"] == text


def test_sentences_are_pasted_or_loaded(user, tmp_path):
    user.open(tmp_path / "new")
    (tmp_path / "mine.txt").write_text("First, mine.\r\n\r\nSecond.\r\n")
    dialog = SentencesDialog(user.window, user.model)
    dialog.load(tmp_path / "mine.txt")
    dialog.editor.appendPlainText("Pasted.")
    dialog.accept()
    user.until(
        lambda: list(user.model.result.sentences.values()) == ["First, mine.", "Second.", "Pasted."]
    )
