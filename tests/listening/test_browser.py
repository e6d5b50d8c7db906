"""The page in Chromium, answered by what it really plays."""

from dataclasses import replace

import pytest
from listeners import GOOD, POOR, answer, begin, chromium, finish, needs_chromium, opened

from voicecheck import Study

pytestmark = needs_chromium
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def fits(tab):
    """Nothing sticks out sideways, and every answer is in view and large enough for a thumb."""
    size = tab.viewport_size
    boxes = [choice.bounding_box() for choice in tab.locator("#choices button").all()]
    return tab.evaluate("document.documentElement.scrollWidth") <= size["width"] and all(
        box["y"] + box["height"] <= size["height"] and box["height"] >= 44 for box in boxes
    )


@pytest.mark.parametrize(
    ("device", "test", "ratings", "ratio"),
    [
        (PHONE, "native", {200: 1, 500: 4, 400: 5}, 0.75),
        (DESKTOP, "same-person", {300: 1, 500: 3, 200: 5}, 0.5),
    ],
)
def test_ratings_survive_a_reload_and_come_back(
    tones, browser, tmp_path, device, test, ratings, ratio
):
    study, path = Study(tones[0].root), tmp_path / "test.html"
    study.export_test(path, test, GOOD, trials=12, result=tones[1])
    with opened(browser, path, **device) as tab:
        begin(tab, "<b>明</b>")
        for number in range(12):
            if number == 5:
                tab.reload()
                assert tab.locator("#count").inner_text() == "6 of 12"
                assert tab.locator("#choices button:enabled").count() == 0
                assert fits(tab)
                tab.keyboard.press("3")
                tab.keyboard.press("r")
            answer(tab, 1, lambda clip: ratings[clip["hertz"]] - 1)
        code = finish(tab)
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Save it as a file").click()
        download.value.save_as(tmp_path / "answers.txt")
        tab.reload()
        assert tab.get_by_label("Your code").input_value() == code
    assert study.import_answers(tmp_path / "answers.txt").added == ("<b>明</b>",)
    assert study.import_answers(code).repeated == ("<b>明</b>",)
    assert study.listening_results(tones[1])[0].finding.rated.ratio == ratio


def test_abx_waits_for_x_and_a_sentence_stays_text(tones, browser, tmp_path):
    study, path = Study(tones[0].root), tmp_path / "test.html"
    text = "</script><img src=missing.png> {{ 1 + 1 }} & so on"
    result = replace(tones[1], sentences=dict.fromkeys(tones[1].sentences, text))
    study.export_test(path, "abx", GOOD, "takes/", trials=5, result=result)
    with opened(browser, path, **PHONE) as tab:
        begin(tab, "Ann")
        assert tab.locator("#text").inner_text() == text
        assert fits(tab)
        for _ in range(5):
            heard = answer(tab, 3, lambda a, b, x: int(x["hertz"] == b["hertz"]))
            levels = [clip["level"] for clip in heard]
            assert max(levels) < 1.1 * min(levels)  # The files differ 25 times.
        study.import_answers(finish(tab))
    assert "can be told apart: 5 of 5 right" in str(study.listening_results(result)[0])


def test_going_back_and_a_second_listener_on_one_browser(tones, browser, tmp_path):
    study, path = Study(tones[0].root), tmp_path / "test.html"
    study.export_test(path, "preference", question="voice", trials=2, result=tones[1])
    with opened(browser, path, **DESKTOP) as tab:
        tab.on("dialog", lambda dialog: dialog.accept())
        begin(tab, "Ann")
        for _ in range(2):
            answer(tab, 2, lambda a, b: 0 if a["hertz"] == 500 else 2)
        tab.get_by_role("button", name="Back").click()
        answer(tab, 2, lambda a, b: 1)
        study.import_answers(finish(tab))
        tab.get_by_role("button", name="someone else").click()
        begin(tab, "Bo")
        for _ in range(2):
            answer(tab, 2, lambda a, b: 0 if a["hertz"] == 500 else 2)
        study.import_answers(finish(tab))
    (found,) = study.listening_results(tones[1])
    assert found.listeners == ("Ann", "Bo")
    assert f"{GOOD} 3, {POOR} 0 (and 1 tie)" in found.finding.text


def test_a_preview_that_runs_no_script_says_what_to_do(tones, browser, tmp_path):
    path = tmp_path / "test.html"
    Study(tones[0].root).export_test(path, "native", trials=12, result=tones[1])
    with opened(browser, path, java_script_enabled=False, **PHONE) as tab:
        assert tab.get_by_text("open it in a web browser").is_visible()
        assert not tab.get_by_role("button").count()
