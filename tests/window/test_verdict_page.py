"""The rulers, the chart and the table, on a hand-made result."""

from dataclasses import replace
from itertools import combinations

import pytest
from crowded import BEYOND, FAULTY, GRID, UNMEASURED
from driving import column_of, row_headings
from PySide6.QtCore import QPoint, QPointF, QRectF

from voicecheck.core.panel import Person
from voicecheck.core.ruler import Axis

SIZES = [(960, 540), (1280, 720), (1920, 1080)]


def words(ruler):
    return [writing.words for writing in ruler.writings()]


def collide(writings):
    return [(a.words, b.words) for a, b in combinations(writings, 2) if a.area.intersects(b.area)]


def test_the_rulers_show_the_selected_row_in_the_tables_own_numbers(user, crowd):
    table = crowd.verdict.table
    for row in range(3):
        for axis, heading in zip(Axis, ("Voice", "Pronun."), strict=True):
            assert words(crowd.rulers[axis])[1:3] == [column_of(table, heading)[row], table.key]
        user.press("Down")
    assert words(crowd.rulers[Axis.VOICE])[-3:] == ["0% Others", "Passes at 70%", "100% You"]
    table.select(UNMEASURED)
    assert crowd.rulers[Axis.VOICE].marked is None
    assert "not measured" in words(crowd.rulers[Axis.VOICE])


def test_the_rulers_name_no_candidate_where_a_test_may_be_blind(user, crowd):
    user.press("Ctrl+4")
    for ruler in crowd.rulers.values():
        assert ruler.marked is None
        assert "chatterbox" not in " ".join([*words(ruler), ruler.accessibleDescription()])


def test_values_beyond_the_ends_are_explained_in_the_smallest_window(user, crowd):
    user.resize(960, 540)
    crowd.verdict.table.select(BEYOND)
    assert "closer than your own takes" in words(crowd.rulers[Axis.VOICE])
    assert "more accented than you" in words(crowd.rulers[Axis.PRONUNCIATION])
    assert "-133% means more accented than you" in crowd.verdict.next_step.notes.toPlainText()
    assert "≤-50%" in [tick.words for tick in crowd.verdict.chart.ticks(Axis.PRONUNCIATION)]


def test_dragging_a_rulers_ring_sets_the_percentage_under_the_pointer(user, crowd):
    ruler = crowd.rulers[Axis.VOICE]
    user.drag(ruler, QPointF(ruler.x_at(0.7), 41), QPointF(ruler.x_at(0.9), 41))
    assert user.model.result.thresholds[Axis.VOICE] == 0.9


@pytest.mark.parametrize("size", SIZES)
def test_no_words_on_the_rulers_touch(user, crowd, unscored, size):
    user.resize(*size)
    result = user.model.result
    typical = replace(result.baselines[Axis.PRONUNCIATION], floor_is_typical=True)
    unscored(replace(result, baselines={**result.baselines, Axis.PRONUNCIATION: typical}))
    for page, name in (("record", None), ("verdict", BEYOND), ("verdict", GRID[0])):
        crowd.go_to(page)
        user.model.select(name)
        for threshold in (0, 0.7, 1, 1.5):
            for axis, ruler in crowd.rulers.items():
                user.model.move_threshold(axis, threshold)
                assert not collide(ruler.writings())
                assert all(QRectF(ruler.rect()).contains(one.area) for one in ruler.writings())


@pytest.mark.parametrize("size", SIZES)
def test_every_point_has_its_rows_number_and_no_labels_touch(user, crowd, size):
    user.resize(*size)
    chart, result = crowd.verdict.chart, user.model.result
    labels = chart.labels()
    numbers = row_headings(crowd.verdict.table)
    rows = {judged.candidate.name: n for judged, n in zip(result.ranked, numbers, strict=True)}
    assert {name: one.words.split()[0] for name, one in labels.items()} == {
        name: rows[name] for name in result.points
    }
    assert not collide([*labels.values(), *(tick for a in Axis for tick in chart.ticks(a))])
    points = [chart.place(*point) for point in result.points.values()]
    assert not any(one.area.contains(point) for one in labels.values() for point in points)
    user.click(chart, labels[BEYOND].area.center())
    assert crowd.verdict.table.key == BEYOND


def test_a_few_points_carry_their_names(user, crowd, unscored):
    result = user.model.result
    unscored(replace(result, candidates=result.candidates[1:5]))
    labels = [one.words for one in crowd.verdict.chart.labels().values()]
    assert len(set(labels)) == 4 and all("=0." in label for label in labels)
    user.resize(960, 540)
    assert sorted(one.words for one in crowd.verdict.chart.labels().values()) == list("1234")


@pytest.mark.parametrize("size", SIZES)
def test_each_row_shows_what_differs_uncut(user, crowd, size):
    user.resize(*size)
    table = crowd.verdict.table
    headings = ["Candidate", *(["exaggeration", "cfg_weight"] if size[0] > 960 else [])]
    rows = list(zip(*(column_of(table, heading) for heading in headings), strict=True))
    assert len(set(rows)) == len(user.model.result.candidates)
    assert max(table.fontMetrics().horizontalAdvance(r[0]) for r in rows) < table.columnWidth(0) - 6
    assert not table.horizontalScrollBar().isVisible()


def test_a_short_table_leaves_its_room_to_the_tabs(user, crowd, unscored):
    page, result = crowd.verdict, user.model.result
    before = page.tabs.height()
    unscored(replace(result, candidates=result.candidates[:4]))
    user.until(lambda: page.tabs.height() > before + 100, seconds=2)
    assert not page.table.verticalScrollBar().isVisible()


def test_no_tab_moves_the_tab_bar(user, crowd):
    tabs, places = crowd.verdict.tabs, set()
    for size in SIZES[:2]:
        user.resize(*size)
        assert tabs.tabBar().sizeHint().width() <= tabs.width()
        for index in filter(tabs.isTabVisible, range(tabs.count())):
            tabs.setCurrentIndex(index)
            user.qtbot.wait(10)
            places.add(tabs.tabBar().mapTo(crowd, QPoint()).toTuple())
    assert len(places) == 2


def test_faults_show_beside_every_verdict(user, crowd):
    page = crowd.verdict
    page.table.select(FAULTY)
    assert column_of(page.table, "Faults")[page.table.currentIndex().row()] == "! 10"
    assert page.chart.labels()[FAULTY].words.endswith("!")
    assert not page.chart.labels()[GRID[1]].words.endswith("!")
    page.tabs.setCurrentWidget(page.sentences)
    assert "! missing words" in " ".join(page.sentences.table.text(row, 0) for row in range(10))
    page.tabs.setCurrentWidget(page.compare)
    assert "Faults: missing words in 5 clips" in page.compare.notes.toPlainText()
    user.press("Ctrl+D")
    assert "missing words in 5 clips, clipping in 5 clips" in user.dialog().standing.text()


def test_a_panel_shows_what_differs_and_why_a_person_fails(user, crowd):
    page, people = crowd.panel, [f"東京で英語を学んでいる山田さんの{n}番目の録音" for n in "一二三"]
    page.model.result = replace(
        page.model.result, studies=tuple(Person.of(name, user.model.result) for name in people)
    )
    crowd._show_panel()
    user.resize(960, 540)
    user.until(lambda: page.candidates.key)
    shown = column_of(page.candidates, "Candidate")
    assert max(map(page.fontMetrics().horizontalAdvance, shown)) < page.candidates.columnWidth(0)
    assert len(set(shown)) == len(shown) and len(set(row_headings(page.people))) == 3
    page.candidates.select(FAULTY)
    assert "missing words in 5 clips" in page.person.text()
    assert len(page.chart.labels()) == 3 and not collide(page.chart.labels().values())
