"""The quadrant chart as inline SVG. Points carry their row number in the report's table."""

from html import escape

from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import QUADRANTS
from voicecheck.core.wording import percent
from voicecheck.present.palette import SHAPES

_LEFT, _RIGHT, _TOP, _BOTTOM = 96, 750, 10, 400


def chart(result: Result) -> str:
    def place(ratio: float, axis: Axis) -> float:
        low, high = result.extent(axis)
        share = min(1, max(0, (ratio - low) / (high - low)))
        start, end = (_LEFT, _RIGHT) if axis is Axis.VOICE else (_BOTTOM, _TOP)
        return round(start + share * (end - start), 1)

    def text(x: float, y: float, words: str, attributes: str = 'text-anchor="middle"') -> str:
        return f'<text x="{x}" y="{y}" {attributes}>{escape(words)}</text>'

    split_x, split_y = (place(result.thresholds[axis], axis) for axis in Axis)
    parts = []
    for (voice, pronunciation), verdict in QUADRANTS.items():
        x0, x1 = (split_x, _RIGHT) if voice else (_LEFT, split_x)
        y0, y1 = (_TOP, split_y) if pronunciation else (split_y, _BOTTOM)
        corner = (x1 - 8 if voice else x0 + 8), (y0 + 18 if pronunciation else y1 - 8)
        label = text(*corner, verdict.label, f'text-anchor="{"end" if voice else "start"}"')
        area = f'<rect x="{x0}" y="{y0}" width="{x1 - x0}" height="{y1 - y0}" opacity=".09"/>'
        parts.append(f'<g class="{verdict}">{area}{label}</g>')
    parts.append(f'<path class="line" d="M{split_x} {_TOP}V{_BOTTOM}M{_LEFT} {split_y}H{_RIGHT}"/>')
    for axis in Axis:
        threshold = result.thresholds[axis]
        for ratio, words in ((0, "floor"), (threshold, percent(threshold)), (1, "ceiling")):
            at = place(ratio, axis)
            if axis is Axis.VOICE:
                parts.append(text(at, _BOTTOM + 18, words))
            else:
                parts.append(text(_LEFT - 6, at + 4, words, 'text-anchor="end"'))
    parts.append(text((_LEFT + _RIGHT) / 2, _BOTTOM + 40, "Voice: is it me?"))
    turned = 'text-anchor="middle" transform="rotate(-90)"'
    parts.append(text(-(_TOP + _BOTTOM) / 2, 20, "Pronunciation: is it model English?", turned))
    numbers: dict[tuple[float, float], list[str]] = {}
    for number, judged in enumerate(result.ranked, start=1):
        if (point := result.points.get(judged.candidate.name)) is None:
            continue
        x, y = map(place, point, Axis)
        bars = ""
        for axis, mean in judged.candidate.axes.items():
            if mean.interval:
                low, high = place(mean.interval.low, axis), place(mean.interval.high, axis)
                bars += f"M{low} {y}H{high}" if axis is Axis.VOICE else f"M{x} {low}V{high}"
        parts.append(
            f'<g class="{judged.verdict}"><title>{escape(judged.candidate.name)}</title>'
            f'<path d="{bars}" stroke="currentColor" opacity=".6"/>'
            f"{text(x, y + 4.5, SHAPES[judged.verdict])}</g>"
        )
        # Settings of one system often land together, and share a label.
        spot = next((s for s in numbers if abs(s[0] - x) < 36 and abs(s[1] - y) < 16), (x, y))
        numbers.setdefault(spot, []).append(str(number))
    for (x, y), shared in numbers.items():
        parts.append(text(x - 9, y - 9, ", ".join(shared), 'text-anchor="end"'))
    label = 'role="img" aria-label="Candidates by voice and pronunciation"'
    return f'<svg viewBox="0 0 760 450" {label}>{"".join(parts)}</svg>'
