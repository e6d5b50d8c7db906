"""Scales and the placing of labels, in the report's chart too."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from voicecheck.core.ruler import DEFAULT_THRESHOLDS
from voicecheck.core.verdict import Verdict
from voicecheck.present.chart import Box, Scale, place_labels
from voicecheck.present.labels import columns
from voicecheck.present.report_chart import ChartLayout, Point

AREA = Box(0, 0, 300, 200)


@given(st.lists(st.tuples(st.tuples(st.floats(0, 300), st.floats(0, 200)), st.floats(5, 150))))
def test_labels_stay_inside_and_off_each_other_and_every_point(labels):
    points = [point for point, _ in labels]
    boxes = list(filter(None, place_labels(labels, points, AREA, 13)))
    assert all(map(AREA.holds, boxes))
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert not any(box.nearest(point) == point for box in boxes for point in points)


def test_twelve_points_in_one_place_all_get_labels():
    assert all(place_labels([((150, 100), 18)] * 12, [(150, 100)], AREA, 13))


def test_a_wild_ratio_is_drawn_at_the_end_which_says_so():
    scale = Scale.of((-9, 1.2), 0.7)
    assert (scale, scale.share(-8)) == ((-0.5, 1.2), 0)
    assert [words for _, words in scale.ticks(0.7, [-8, 1.1])] == ["70%", "≤-50%", "0%", "100%"]
    assert Scale.of((-0.1, 3.3), 3).high == 3


def test_no_words_on_the_reports_chart_touch():
    points = [
        Point(
            f"n{n}", Verdict.READY, (0.98 + n / 500, 0.98), {}, f"山田さん{n}" if n < 3 else str(n)
        )
        for n in range(12)
    ]
    chart = ChartLayout(points, dict.fromkeys(DEFAULT_THRESHOLDS, 0.99))
    assert {point.tag for point in points} <= {label.words for label in chart.labels}
    boxes = [Box.around((one.x, one.y), 4 * columns(one.words), 6.5) for one in chart.labels]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
