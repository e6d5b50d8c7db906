import pytest
from listeners import tone_study


@pytest.fixture
def tones(tmp_path):
    """A study and its result, made without any speech model."""
    return tone_study(tmp_path / "tones")
