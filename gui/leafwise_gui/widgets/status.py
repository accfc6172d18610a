"""How the window tells of running jobs and of faults, without getting in the way."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QSizePolicy, QWidget

from leafwise_gui.jobs import Job, Jobs
from leafwise_gui.widgets.basics import button, label, row, tip


class ShortLabel(QLabel):
    """One line of plain text, cut short where there is no room for it."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(tip(text) if len(text) > 30 else "")

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        words = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), words)


class JobStatus(QWidget):
    """The step, progress and time left of a running job, with Cancel. Hidden while there is none."""

    def __init__(self, jobs: Jobs, watched: Callable[[], Job | None]) -> None:
        super().__init__()
        self._jobs, self._watched = jobs, watched
        self.words, self.time = ShortLabel(), label("", "muted")
        self.words.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(180)
        self.cancel = button("Cancel", lambda: jobs.cancel(watched()), "link")
        self.setLayout(row((self.words, 1), self.bar, self.time, self.cancel, spacing=10))
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._refresh)
        jobs.changed.connect(self._refresh)
        self.hide()
        if watched():
            self._timer.start()

    def _refresh(self) -> None:
        job = self._watched()
        self.setVisible(job is not None)
        if job is None:
            self._timer.stop()
            return
        if not self._timer.isActive():
            self._timer.start()
        own_words = not job.step or job.title.startswith(job.step)
        self.words.setText(f"{job.title if own_words else job.step}…")
        self.bar.setRange(0, 1000 if job.fraction else 0)
        self.bar.setValue(round(1000 * job.fraction))
        self.time.setText(time_left(job.seconds_left()))
        self.cancel.setEnabled(job.cancellable)


def time_left(seconds: float | None) -> str:
    """Round boldly, so that the words do not flicker."""
    if seconds is None:
        return ""
    if seconds < 7.5:
        return "a few seconds left"
    if seconds < 57.5:
        return f"about {5 * round(seconds / 5)} s left"
    if seconds < 5400:
        return f"about {round(seconds / 60)} min left"
    return f"about {seconds / 3600:.1f} h left"


class Banner(QFrame):
    """A message across the top of the page, perhaps with a remedy to click."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(1)
        self.remedy = button("", self._apply)
        self._action: Callable[[], object] | None = None
        self.setLayout(row((self.message, 1), self.remedy, button("Close", self.hide), margin=10))
        self.hide()

    def say(self, message: str, verb: str = "", action: Callable[[], object] | None = None) -> None:
        self.message.setText(message[:800])
        self._action = action
        self.remedy.setText(verb)
        self.remedy.setVisible(action is not None)
        self.show()

    def _apply(self) -> None:
        self.hide()
        if self._action is not None:
            self._action()
