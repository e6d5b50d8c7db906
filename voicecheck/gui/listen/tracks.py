"""One sentence as stacked waveforms, with its words above each."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QPixmap, QResizeEvent

from voicecheck.audio.pictures import HIGHEST_PITCH, LOWEST_PITCH, Pictures
from voicecheck.audio.timeline import Timeline
from voicecheck.core.ruler import Grade
from voicecheck.core.verdict import Verdict
from voicecheck.gui.widgets.builders import CENTRE, LEFT, Canvas
from voicecheck.gui.widgets.theme import Theme, faded, font, theme
from voicecheck.gui.widgets.waveform import draw_outline
from voicecheck.listening.rows import Loaded

_LABEL_WIDTH, _WORDS_HEIGHT, _TALLEST_ROW = 215, 17, 130
_DRAG_PIXELS = 5
Span = tuple[float, float]


@dataclass(frozen=True)
class Track:
    name: str
    remark: str
    loaded: Loaded | None
    timeline: Timeline
    absence: str = ""  # Why there is no sound.


class Tracks(Canvas):
    clicked = Signal(int, float)
    looped = Signal(int, float, float)

    def __init__(self) -> None:
        super().__init__()
        self.tracks: list[Track] = []
        self.spectrogram = self.pitch = False
        self.playhead: tuple[int, float] | None = None
        self.loops: dict[int, Span] = {}
        self._press: tuple[int, QPointF] | None = None
        # The playhead moves 40 times a second, so all that stands still is drawn once.
        self._still: tuple[Theme, QPixmap] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Waveforms; the number keys play them")

    def show_tracks(self, tracks: list[Track], *, spectrogram: bool, pitch: bool) -> None:
        if (tracks, spectrogram, pitch) != (self.tracks, self.spectrogram, self.pitch):
            self.tracks, self.spectrogram, self.pitch, self._still = (
                tracks,
                spectrogram,
                pitch,
                None,
            )
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._still = None

    def _row(self, number: int) -> QRectF:
        height = min(_TALLEST_ROW, self.height() / len(self.tracks))
        return QRectF(0, number * height, self.width(), height).adjusted(1, 1, -1, -3)

    @property
    def _pixels_per_second(self) -> float:
        """One scale for all rows, so that a slower reading looks longer."""
        longest = max(
            (t.loaded.sound.end - t.loaded.sound.start for t in self.tracks if t.loaded), default=1
        )
        return (self.width() - _LABEL_WIDTH - 14) / max(longest, 0.1)

    def x_at(self, number: int, time: float) -> float:
        loaded = self.tracks[number].loaded
        return (
            _LABEL_WIDTH + (time - (loaded.sound.start if loaded else 0)) * self._pixels_per_second
        )

    def _time_at(self, number: int, x: float) -> float:
        time = (x - self.x_at(number, 0)) / self._pixels_per_second
        return min(max(time, 0), self.tracks[number].timeline.seconds)

    def word_centre(self, number: int, word: int) -> QPointF:
        _, start, end, *_ = self.tracks[number].timeline.words[word]
        return QPointF(
            self.x_at(number, (start + end) / 2), self._row(number).top() + _WORDS_HEIGHT / 2
        )

    def _between(self, number: int, span: Span) -> QRectF:
        area, (left, right) = self._row(number), (self.x_at(number, time) for time in span)
        return QRectF(left, area.top(), right - left, area.height())

    def draw(self, painter: QPainter) -> None:
        if self._still is None or self._still[0] is not theme():
            self._still = theme(), self._draw_still()
        painter.drawPixmap(0, 0, self._still[1])
        accent = QColor(theme().accent)
        for number, span in self.loops.items():
            if number < len(self.tracks):
                painter.fillRect(self._between(number, span), faded(accent, 0.2))
        if self.playhead and self.playhead[0] < len(self.tracks):
            area, x = self._row(self.playhead[0]), self.x_at(*self.playhead)
            painter.setPen(QPen(accent, 2))
            painter.drawRoundedRect(area, 8, 8)
            painter.setPen(QPen(QColor(theme().text), 1.5))
            if _LABEL_WIDTH <= x <= area.right():
                painter.drawLine(QLineF(x, area.top() + 2, x, area.bottom() - 2))

    def _draw_still(self) -> QPixmap:
        pixmap = QPixmap(self.size() * self.devicePixelRatio())
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, track in enumerate(self.tracks):
                self._draw_label(painter, number, track)
                if track.loaded:
                    self._draw_sound(painter, number, track.loaded)
                    self._draw_words(painter, number, track)
        return pixmap

    def _draw_label(self, painter: QPainter, number: int, track: Track) -> None:
        colours, area = theme(), self._row(number)
        painter.setPen(QColor(colours.line))
        painter.setBrush(QColor(colours.card))
        painter.drawRoundedRect(area, 8, 8)
        middle = area.center().y()
        key = QRectF(9, middle - 12, 24, 24)
        painter.setBrush(QColor(colours.wash))
        painter.drawRoundedRect(key, 5, 5)
        width = _LABEL_WIDTH - 48
        for words, size, bold, top in ((track.name, 12, True, -17), (track.remark, 11, False, 0)):
            painter.setFont(font(size, bold=bold))
            painter.setPen(QColor(colours.text if bold else colours.quiet))
            fitted = painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, width)
            painter.drawText(QRectF(41, middle + top, width, 17), LEFT, fitted)
        painter.setFont(font(12))
        painter.drawText(area.adjusted(_LABEL_WIDTH, 0, -8, 0), LEFT, track.absence)
        painter.setPen(QColor(colours.text))
        painter.drawText(key, CENTRE, str(number + 1))

    def _draw_sound(self, painter: QPainter, number: int, loaded: Loaded) -> None:
        sound = loaded.sound
        whole = self._between(number, (0, sound.clip.seconds)).adjusted(0, _WORDS_HEIGHT, 0, -3)
        painter.save()
        painter.setClipRect(self._between(number, (sound.start, sound.end)))
        if self.spectrogram and loaded.pictures:
            shades = loaded.pictures.spectrogram
            height, width = shades.shape
            image = QImage(shades.data, width, height, width, QImage.Format.Format_Indexed8)
            image.setColorTable([faded(theme().text, (n / 255) ** 1.5).rgba() for n in range(256)])
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(whole, image)
        else:
            draw_outline(
                painter, whole, sound.outline, faded(theme().accent, 0.4 if self.pitch else 0.9)
            )
        if self.pitch and loaded.pictures:
            self._draw_pitch(painter, whole, loaded.pictures)
        painter.restore()

    @staticmethod
    def _draw_pitch(painter: QPainter, area: QRectF, pictures: Pictures) -> None:
        heights = np.log(pictures.pitch / LOWEST_PITCH) / math.log(HIGHEST_PITCH / LOWEST_PITCH)
        xs = np.linspace(area.left(), area.right(), len(heights))
        voiced = ~np.isnan(heights)
        painter.setPen(QPen(theme().verdict(Verdict.NEITHER), 2))
        ys = area.bottom() - heights[voiced] * area.height()
        painter.drawPoints(
            [QPointF(*p) for p in zip(xs[voiced].tolist(), ys.tolist(), strict=True)]
        )

    def _draw_words(self, painter: QPainter, number: int, track: Track) -> None:
        for word in track.timeline.words:
            area = self._between(number, (word.start, word.end))
            painter.setPen(QColor(theme().line))
            painter.drawLine(
                QLineF(area.left(), area.top() + 3, area.left(), area.top() + _WORDS_HEIGHT)
            )
            marked = font(11, bold=word.grade == Grade.FAR_OFF)
            marked.setUnderline(word.grade != Grade.LIKE_THE_MODEL)
            painter.setFont(marked)
            painter.setPen(theme().grade(word.grade))
            area.setHeight(_WORDS_HEIGHT + 2)
            fits = painter.fontMetrics().horizontalAdvance(word.text) <= area.width()
            painter.drawText(area, CENTRE if fits else LEFT, word.text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        hit = (
            n
            for n, track in enumerate(self.tracks)
            if track.loaded and self._row(n).contains(point)
        )
        number = next(hit, None)
        self._press = None if number is None else (number, point)

    def _dragged_span(self, event: QMouseEvent) -> Span | None:
        if not self._press or abs(event.position().x() - self._press[1].x()) < _DRAG_PIXELS:
            return None
        number, origin = self._press
        start, end = sorted(self._time_at(number, x) for x in (origin.x(), event.position().x()))
        return (start, end) if start < end else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press and (span := self._dragged_span(event)):
            self.loops = {self._press[0]: span}
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._press or self._press[0] >= len(self.tracks):
            return
        span, (number, origin), self._press = self._dragged_span(event), self._press, None
        time = self._time_at(number, max(origin.x(), _LABEL_WIDTH))
        if (
            span is None
            and origin.x() > _LABEL_WIDTH
            and origin.y() < self._row(number).top() + _WORDS_HEIGHT + 2
        ):
            words = self.tracks[number].timeline.words
            span = next(((w.start, w.end) for w in words if w.start <= time < w.end), None)
        if span:
            self.looped.emit(number, *span)
        else:
            self.clicked.emit(number, time)
