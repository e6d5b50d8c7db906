"""Drawing sound: the outline that every waveform shares, and the live view of the microphone."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from voicecheck.audio.clip import Floats
from voicecheck.core.verdict import Verdict
from voicecheck.gui.widgets.builders import Canvas
from voicecheck.gui.widgets.theme import theme

_BAR_PIXELS = 3
_METER_RANGE_DB = 60


def draw_outline(painter: QPainter, area: QRectF, outline: Floats, colour: QColor) -> None:
    bars = max(1, int(area.width() / _BAR_PIXELS))
    peaks = np.maximum.reduceat(outline, np.arange(bars) * len(outline) // bars)
    halves = np.maximum(np.minimum(peaks, 1) * area.height() / 2, 0.5).tolist()
    middle, left = round(area.center().y()), round(area.left()) + 1
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(colour, 2, c=Qt.PenCapStyle.FlatCap))
    places = range(left, left + bars * _BAR_PIXELS, _BAR_PIXELS)
    painter.drawLines(
        [QLineF(x, middle - h, x, middle + h) for x, h in zip(places, halves, strict=True)]
    )
    painter.restore()


class Scope(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.outline = np.zeros(1, np.float32)
        self.recording = False
        self.setMinimumHeight(32)
        self.setAccessibleName("Waveform")

    def draw(self, painter: QPainter) -> None:
        colours = theme()
        colour = colours.verdict(Verdict.NEITHER) if self.recording else QColor(colours.accent)
        draw_outline(painter, QRectF(self.rect()), self.outline, colour)


class LevelMeter(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.peak = 0.0
        self.setFixedSize(170, 16)
        self.setAccessibleName("Input level")

    def draw(self, painter: QPainter) -> None:
        segments, colours = 24, theme()
        lit = segments * (1 + 20 * math.log10(max(self.peak, 1e-6)) / _METER_RANGE_DB)
        step = self.width() / segments
        painter.setPen(Qt.PenStyle.NoPen)
        for segment in range(segments):
            from_top = segments - segment
            zone = Verdict.READY if from_top > 3 else Verdict.ACCENT_LEAKAGE
            colour = colours.verdict(Verdict.NEITHER if from_top == 1 else zone)
            painter.setBrush(colour if segment + 0.5 < lit else QColor(colours.line))
            painter.drawRoundedRect(QRectF(segment * step, 1, step - 2, 14), 1.5, 1.5)
