"""F5-TTS through the real Gradio, with a stand-in for the model."""

import socket

import numpy as np
import pytest
import soundfile

from voicecheck.audio.decode import decode


@pytest.fixture
def app(monkeypatch, tmp_path):
    """Has the inputs and outputs of F5-TTS's own app. Yields its URL and the calls that it got."""
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path / "gradio files"))
    import gradio as gr

    calls = []

    def basic_tts(audio, transcript, text, unsilence, randomise, seed, fade, steps, speed):
        heard = soundfile.info(audio).duration
        calls.append(
            (audio, heard, transcript, text, unsilence, randomise, seed, fade, steps, speed)
        )
        if "fail" in text:
            raise gr.Error("CUDA out of memory")
        return (24_000, np.full(100 * steps, 1000, np.int16)), None, transcript, seed

    with gr.Blocks(analytics_enabled=False) as blocks:
        transcript, seed = gr.Textbox(), gr.Number(precision=0)
        inputs = [gr.Audio(type="filepath"), transcript, gr.Textbox(), gr.Checkbox(), gr.Checkbox()]
        inputs += [seed, gr.Slider(0, 1), gr.Slider(4, 64, step=2), gr.Slider(0.3, 2)]
        gr.Button().click(basic_tts, inputs, [gr.Audio(), gr.Image(), transcript, seed])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    _, url, _ = blocks.launch(
        server_name="127.0.0.1",
        server_port=port,
        share=False,
        ssr_mode=False,
        prevent_thread_lock=True,
        quiet=True,
    )
    yield url, calls
    blocks.close()


def test_f5_is_called_with_its_arguments_in_order(study, app):
    url, calls = app
    study.folder.set_sentences({"a": "One\N{LINE SEPARATOR}: “two”.", "b": "This will fail."})
    outcome = study.generate("f5", cloner="f5", url=url, grid={"nfe": [16, 99]}, seeds=2, at_once=2)
    said = 5, "This is my voice.", study.folder.sentences()["a"], False, False
    assert {call[1:] for call in calls} >= {(*said, seed, 0.15, 16, 1) for seed in (1, 2)}
    assert len(decode(study.folder.root / "clones/f5/nfe=16/a.2.wav").samples) == 1600
    out_of_memory, out_of_range = outcome.failures_by_cause
    assert "the app failed: CUDA out of memory" in out_of_memory
    assert "99" in out_of_range.partition("the app failed")[2]
    assert outcome.made == 2
