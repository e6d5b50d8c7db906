import logging

import huggingface_hub
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from voicecheck.measure.networks import piper, runtime, wav2vec2, whisper
from voicecheck.measure.networks.download import LoggedProgress


def test_every_model_is_asked_for_at_a_fixed_revision(monkeypatch):
    asked = []
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(
        huggingface_hub,
        "hf_hub_download",
        lambda *_, revision, **__: asked.append(revision) or "file",
    )
    for network in (piper, wav2vec2, whisper):
        runtime.hub_file(network.REPOSITORY, "file")
    assert [len(revision) for revision in asked] == [40] * 3


def test_a_xet_download_shows_one_count(caplog):
    caplog.set_level(logging.INFO)
    reporter = XetDownloadProgressReporter(
        reconstruction_desc="model: reconstructing file",
        total=5 << 20,
        log_level=logging.INFO,
        name="test",
        tqdm_class=LoggedProgress,
    )
    for bar in {
        id(bar): bar for bar in (reporter.reconstruction_bar, reporter.transfer_bar)
    }.values():
        bar.display()
    assert set(caplog.messages) == {"Downloading model: 0 of 5 MB"}
    assert reporter.transfer_bar is reporter.reconstruction_bar
