"""Help ▸ Self-test. The test has a process of its own, so it cannot disturb the open project."""

import os
import sys

from PySide6.QtCore import QProcess, QProcessEnvironment, Qt, QTemporaryDir
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QProgressBar, QWidget

from leafwise_gui.widgets.basics import button, column, label, row, set_role

_START = "from leafwise_gui.launch import main; raise SystemExit(main())"


def command() -> list[str]:
    """Return the program and arguments that start ``leafwise self-test``."""
    return [sys.executable, *([] if getattr(sys, "frozen", False) else ["-P", "-c", _START]), "self-test"]


class SelfTest(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Self-test")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.verdict = label("Checking this installation…", "heading", wrap=True)
        about = "Leafwise does its whole job on a small table, and compares the results with known answers."
        self.bar = QProgressBar(textVisible=False, maximum=0)
        self.bar.setAccessibleName("Progress")
        self.results = QPlainTextEdit(readOnly=True)
        self.results.setAccessibleName("Results")
        self.copy = button("Copy results", self._copy)
        self.leave = button("Cancel", self.reject)
        words = column(self.verdict, label(about, "muted", wrap=True), spacing=2)
        buttons = row(self.copy, None, self.leave)
        self.setLayout(column(words, self.bar, (self.results, 1), buttons, spacing=12, margin=18))
        self.resize(640, 420)

        self._output = b""
        # A cancelled test cannot tidy up, so its temporary files go where we can remove them.
        self._folder = QTemporaryDir()
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("TMPDIR", os.path.normpath(self._folder.path()))
        self.process = QProcess(self)
        self.process.setProcessEnvironment(environment)
        self.process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        self.process.readyRead.connect(self._read)
        self.process.finished.connect(lambda code, _: self._end(code == 0))
        self.process.errorOccurred.connect(self._break_off)
        self.finished.connect(self._stop)
        program, *arguments = command()
        self.process.start(program, arguments)

    def _read(self) -> None:
        self._output += self.process.readAll().data()
        self.results.setPlainText(self._output.decode(errors="replace").strip())

    def _break_off(self) -> None:
        self.results.appendPlainText(self.process.errorString())
        self._end(False)

    def _end(self, passed: bool) -> None:
        failed = "The self-test failed. Install Leafwise again, or copy the results for whoever supports you."
        self.verdict.setText("This installation works." if passed else failed)
        set_role(self.verdict, "heading" if passed else "error")
        self.bar.hide()
        self.leave.setText("Close")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.results.toPlainText())

    def _stop(self) -> None:
        self.process.kill()
        self.process.waitForFinished(1000)
        self._folder.remove()
