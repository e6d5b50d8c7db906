"""A study in which each speaker is a pitch, and listeners for it: at the desk and in a browser."""

import json
import re
import shutil
import zlib
from contextlib import contextmanager
from dataclasses import replace

import pytest
from helpers import clip, scale, tone

from voicecheck.core.candidate import summarise
from voicecheck.core.result import Result
from voicecheck.listening import sittings
from voicecheck.listening.blind import Answer
from voicecheck.study.folder import StudyFolder
from voicecheck.support.files import digest

GOOD, POOR, THIRD = "zebra/nfe=32", "quagga", "okapi"
# Each folder's pitch, level, and ratios on the ruler.
SPEAKERS = {
    "takes": (200, 0.02, (1.0, 0.0)),
    "others/yak": (300, 0.8, (0.0, None)),
    "model": (400, 0.3, (0.0, 1.0)),
    f"clones/{GOOD}": (500, 0.5, (0.9, 0.85)),
    f"clones/{POOR}": (600, 0.1, (0.3, 0.3)),
    f"clones/{THIRD}": (700, 0.1, (0.2, 0.2)),
}
SENTENCES = {f"s{number}": f"Sentence number {number}." for number in range(1, 5)}
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
_OFF_THE_NETWORK = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --mute-audio"
)
# Notes the pitch and level of all that the page plays.
_OVERHEAR = """
window.played = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when, offset, seconds) {
  const rate = this.buffer.sampleRate;
  const part = this.buffer.getChannelData(0).slice(0.15 * rate, 0.25 * rate);
  const rises = part.filter((value, i) => i && part[i - 1] < 0 && value >= 0).length;
  const level = Math.hypot(...part) / Math.sqrt(part.length);
  played.push({hertz: Math.round(rises / 10) * 100, level, seconds});
  start.call(this, when, offset, seconds);
};
"""


def tone_study(root):
    """The study's folder and a hand-made result for it. No two speakers are equally long."""
    study, clips = StudyFolder.open(root, create=True), {}
    study.set_sentences(SENTENCES)
    for folder, (hertz, level, ratios) in SPEAKERS.items():
        for number, sentence in enumerate(SENTENCES):
            file = f"{folder}/{sentence}.wav"
            tone(hertz, 0.3 + hertz / 5000 + number / 100, level).save(root / file)
            scored = clip(*ratios, sentence, file)
            made = replace(scored, digest=digest(root / file), holds_speech=True)
            clips[folder] = (*clips.get(folder, ()), made)
    candidates = (summarise(n, clips[f"clones/{n}"], scale()) for n in (THIRD, POOR, GOOD))
    return study, Result(
        scale(),
        tuple(candidates),
        takes=clips["takes"],
        others=clips["others/yak"],
        model_clips=clips["model"],
        sentences=SENTENCES,
    )


def with_clips(result, name, change):
    """The result with `change` applied to each of a candidate's clips."""
    candidates = (
        summarise(name, [change(one) for one in c.clips], result.baselines) if c.name == name else c
        for c in result.candidates
    )
    return replace(result, candidates=tuple(candidates))


def sit(study, result, design, answer, listener="Mei", votes=None):
    """Take a test, giving `answer(trial)` each time."""
    sitting = sittings.start(study.database, result, *design, listener)
    for trial in sitting.plan[:votes]:
        sitting.vote(study.database, Answer(str(answer(trial))), sitting.clips(result))
    return sitting


def page_data(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text("utf-8"))[1])


def code_for(path, letters, name="Ann", run="0000000a"):
    """The code that a page would end with."""
    body = f"voicecheck1-{page_data(path)['id']}-{run}-{name.encode().hex()}-{letters}"
    return f"{body}-{zlib.crc32(body.encode()):08x}"


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path, flags = shutil.which("chromium"), _OFF_THE_NETWORK.split()
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        yield browser
        browser.close()


@contextmanager
def opened(browser, path, **device):
    """The page in a new, offline browser profile. It must ask for nothing and raise nothing."""
    context = browser.new_context(offline=True, **device)
    context.add_init_script(_OVERHEAR)
    tab, requests, errors = context.new_page(), [], []
    context.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", errors.append)
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    tab.goto(path.as_uri())
    yield tab
    context.close()
    assert set(requests) == {path.as_uri()}
    assert not errors


def begin(tab, name):
    tab.get_by_label("Your name").fill(name)
    tab.get_by_role("button", name="Start").click()


def answer(tab, clips, choose):
    """Wait to hear `clips` clips, then press the choice that `choose` makes from them."""
    tab.locator("#choices button:enabled").first.wait_for()
    heard = tab.evaluate("played.splice(0)")[:clips]
    tab.locator("#choices button").nth(choose(*heard)).click()
    return heard


def finish(tab):
    tab.get_by_role("button", name="Finish").click()
    return tab.get_by_label("Your code").input_value()
