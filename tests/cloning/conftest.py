"""A study that needs no model but the speech detector, and no real key."""

import pytest
from helpers import tone

from voicecheck import Study


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch, tmp_path):
    monkeypatch.delenv("ELEVENLABS_API_KEY", raising=False)
    monkeypatch.setenv("VOICECHECK_CLONERS", str(tmp_path / "cloners.toml"))


@pytest.fixture
def study(tmp_path):
    """Two sentences, and a reference that is 5 s of a tone."""
    root = tmp_path / "small"
    tone(seconds=5).save(root / "reference/mine.wav")
    (root / "reference/mine.txt").write_text("This is my voice.")
    (root / "sentences.csv").write_text("id,text\na,The first one.\nb,The second one.\n")
    return Study(root)
