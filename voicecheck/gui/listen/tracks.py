"""One sentence as stacked waveforms, with its words above each and its faults on it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip

from voicecheck.audio.pictures import HIGHEST_PITCH, LOWEST_PITCH, Pictures
from voicecheck.audio.timeline import Timeline
from voicecheck.core.faults import Fault
from voicecheck.core.ruler import Grade
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import sentence
from voicecheck.gui.widgets.builders import CENTRE, LEFT, Canvas, tooltip
from voicecheck.gui.widgets.fitting import fitted_labels
from voicecheck.gui.widgets.theme import Theme, faded, font, theme
from voicecheck.gui.widgets.waveform import draw_outline
from voicecheck.listening.rows import Loaded

_LABEL_WIDTH, _WORDS_HEIGHT, _TALLEST_ROW = 240, 17, 130
_SHORTEST_ROW, _TAG_HEIGHT, _NAME_WIDTH = 46, 17, _LABEL_WIDTH - 48
_DRAG_PIXELS = 5
Span = tuple[float, float]


def describe(fault: Fault) -> str:
    """A fault in one sentence."""
    return sentence(f"{fault.kind.label}: {fault.detail}" if fault.detail else fault.kind.label)


def row_labels(names: Iterable[str]) -> Mapping[str, str]:
    """Each name cut to fit a row."""
    return fitted_labels(names, _NAME_WIDTH, 12, bold=True)


def fitted_word(word: str, lettering: QFont, pixels: float) -> str:
    """As much of a word as leaves a gap before the next."""
    return QFontMetrics(lettering).elidedText(word, Qt.TextElideMode.ElideRight, int(pixels) - 2)


def _tag(fault: Fault) -> str:
    return f"! {fault.kind.label}"


@dataclass(frozen=True)
class Track:
    """All that is drawn in one row."""

    name: str
    label: str  # The name, cut to fit.
    remark: str
    loaded: Loaded | None
    timeline: Timeline
    faults: tuple[Fault, ...] = ()
    absence: str = ""  # Why there is no sound.
    notes: tuple[str, ...] = ()  # On ratios that are past an end of their ruler.

    @property
    def shown(self) -> Span:
        """The part that is drawn: the sound without its padding, unless a fault lies there."""
        sound = (self.loaded.sound.start, self.loaded.sound.end) if self.loaded else (0.0, 0.0)
        marked = (time for f in self.faults for time in (f.start, f.end) if time is not None)
        times = [*sound, *(min(max(time, 0), self.timeline.seconds) for time in marked)]
        return min(times), max(times)

    def span_of(self, fault: Fault) -> Span:
        """Where a fault is. One without times is in all of the clip."""
        first, last = self.shown
        start = first if fault.start is None else min(max(fault.start, first), last)
        return start, last if fault.end is None else min(max(fault.end, start), last)

    def __str__(self) -> str:
        parts = [self.name, self.remark, self.absence, *self.notes, *map(describe, self.faults)]
        return "\n".join(filter(None, parts))


class Tracks(Canvas):
    """Draws the rows, and reports clicks and drags on them as times."""

    clicked = Signal(int, float)
    looped = Signal(int, float, float)
    fault_clicked = Signal(int, int)  # The row, and which of its faults.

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
        """Draw these rows, with or without their pictures."""
        if (tracks, spectrogram, pitch) != (self.tracks, self.spectrogram, self.pitch):
            self.tracks, self.spectrogram, self.pitch = tracks, spectrogram, pitch
            self._still = None
            self.setMinimumHeight(len(tracks) * _SHORTEST_ROW)
            rows = (f"Row {number}: {track}" for number, track in enumerate(tracks, start=1))
            self.setAccessibleDescription("\n".join(rows))
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._still = None

    def row_area(self, number: int) -> QRectF:
        """Where a row is drawn."""
        height = min(_TALLEST_ROW, self.height() / len(self.tracks))
        return QRectF(0, number * height, self.width(), height).adjusted(1, 1, -1, -3)

    @property
    def _pixels_per_second(self) -> float:
        """One scale for all rows, so that a slower reading looks longer."""
        longest = max((track.shown[1] - track.shown[0] for track in self.tracks), default=1)
        return (self.width() - _LABEL_WIDTH - 14) / max(longest, 0.1)

    def x_at(self, number: int, time: float) -> float:
        """Where a time in a row's clip is drawn."""
        return _LABEL_WIDTH + (time - self.tracks[number].shown[0]) * self._pixels_per_second

    def _time_at(self, number: int, x: float) -> float:
        time = (x - self.x_at(number, 0)) / self._pixels_per_second
        return min(max(time, 0), self.tracks[number].timeline.seconds)

    def word_centre(self, number: int, word: int) -> QPointF:
        """Where a word is written."""
        _, start, end, *_ = self.tracks[number].timeline.words[word]
        return QPointF(
            self.x_at(number, (start + end) / 2), self.row_area(number).top() + _WORDS_HEIGHT / 2
        )

    def _between(self, number: int, span: Span) -> QRectF:
        area, (left, right) = self.row_area(number), (self.x_at(number, time) for time in span)
        return QRectF(left, area.top(), right - left, area.height())

    def fault_tags(self, number: int) -> list[QRectF]:
        """Where each of a row's faults is named: at its start, or beside the tags in its way."""
        track, area = self.tracks[number], self.row_area(number)
        metrics, tags = QFontMetrics(font(11, bold=True)), list[QRectF]()
        for fault in track.faults:
            width = metrics.horizontalAdvance(_tag(fault)) + 10
            left = min(self.x_at(number, track.span_of(fault)[0]), area.right() - width - 2)
            tag = QRectF(left, area.bottom() - _TAG_HEIGHT - 2, width, _TAG_HEIGHT)
            while blocker := next((other for other in tags if other.intersects(tag)), None):
                tag.moveLeft(blocker.right() + 3)
            if tag.right() > area.right():
                tag.moveRight(min(other.left() for other in tags) - 3)
            tags.append(tag)
        return tags

    def _fault_band(self, number: int, fault: Fault) -> QRectF:
        """The marked part of the waveform. A fault of the whole clip has only its tag."""
        if fault.start is None and fault.end is None:
            return QRectF()
        band = self._between(number, self.tracks[number].span_of(fault))
        return band.adjusted(-2, _WORDS_HEIGHT, 2, -2)

    def _fault_at(self, number: int, point: QPointF) -> int | None:
        bands = [self._fault_band(number, fault) for fault in self.tracks[number].faults]
        hits = (
            index
            for areas in (self.fault_tags(number), bands)
            for index, area in enumerate(areas)
            if area.contains(point)
        )
        return next(hits, None)

    def draw(self, painter: QPainter) -> None:
        if self._still is None or self._still[0] is not theme():
            self._still = theme(), self._draw_still()
        painter.drawPixmap(0, 0, self._still[1])
        accent = QColor(theme().accent)
        for number, span in self.loops.items():
            if number < len(self.tracks):
                painter.fillRect(self._between(number, span), faded(accent, 0.2))
        if self.playhead and self.playhead[0] < len(self.tracks):
            area, x = self.row_area(self.playhead[0]), self.x_at(*self.playhead)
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
                    self._draw_faults(painter, number, track)
        return pixmap

    def _draw_label(self, painter: QPainter, number: int, track: Track) -> None:
        colours, area = theme(), self.row_area(number)
        painter.setPen(QColor(colours.line))
        painter.setBrush(QColor(colours.card))
        painter.drawRoundedRect(area, 8, 8)
        middle = area.center().y()
        key = QRectF(9, middle - 12, 24, 24)
        painter.setBrush(QColor(colours.wash))
        painter.drawRoundedRect(key, 5, 5)
        for words, size, bold, top in ((track.label, 12, True, -17), (track.remark, 11, False, 0)):
            painter.setFont(font(size, bold=bold))
            painter.setPen(QColor(colours.text if bold else colours.quiet))
            fitted = painter.fontMetrics().elidedText(
                words, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH
            )
            painter.drawText(QRectF(41, middle + top, _NAME_WIDTH, 17), LEFT, fitted)
        painter.setFont(font(12))
        painter.drawText(area.adjusted(_LABEL_WIDTH, 0, -8, 0), LEFT, track.absence)
        painter.setPen(QColor(colours.text))
        painter.drawText(key, CENTRE, str(number + 1))

    def _draw_sound(self, painter: QPainter, number: int, loaded: Loaded) -> None:
        sound = loaded.sound
        whole = self._between(number, (0, sound.clip.seconds)).adjusted(0, _WORDS_HEIGHT, 0, -3)
        painter.save()
        painter.setClipRect(self._between(number, self.tracks[number].shown))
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
            painter.drawText(area, CENTRE, fitted_word(word.text, marked, area.width()))

    def _draw_faults(self, painter: QPainter, number: int, track: Track) -> None:
        colour = theme().verdict(Verdict.NEITHER)
        painter.setPen(QPen(colour, 1))
        painter.setBrush(QBrush(faded(colour, 0.6), Qt.BrushStyle.BDiagPattern))
        for fault in track.faults:
            painter.drawRect(self._fault_band(number, fault))
        painter.setFont(font(11, bold=True))
        painter.setBrush(QColor(theme().card))
        for fault, tag in zip(track.faults, self.fault_tags(number), strict=True):
            painter.drawRoundedRect(tag, 4, 4)
            painter.drawText(tag, CENTRE, _tag(fault))

    def _row_at(self, point: QPointF) -> int | None:
        return next((n for n in range(len(self.tracks)) if self.row_area(n).contains(point)), None)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            number = self._row_at(QPointF(event.pos()))
            text = "" if number is None else tooltip(str(self.tracks[number]))
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = self._row_at(point := event.position())
        self._press = (number, point) if number is not None and self.tracks[number].loaded else None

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
            and origin.y() < self.row_area(number).top() + _WORDS_HEIGHT + 2
        ):
            words = self.tracks[number].timeline.words
            span = next(((w.start, w.end) for w in words if w.start <= time < w.end), None)
        if span:
            self.looped.emit(number, *span)
        elif (fault := self._fault_at(number, origin)) is not None:
            self.fault_clicked.emit(number, fault)
        else:
            self.clicked.emit(number, time)
