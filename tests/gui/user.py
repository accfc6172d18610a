"""Working the real controls, as a user does."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog


def click(control):
    assert control.isVisible()
    assert control.isEnabled()
    QTest.mouseClick(control, Qt.MouseButton.LeftButton, pos=QPoint(8, control.height() // 2))


def click_named(parent, text):
    (control,) = [
        each for each in parent.findChildren(QAbstractButton) if each.text() == text and each.isVisible()
    ]
    click(control)


def choose(choice, value):
    assert choice.isVisible()
    assert choice.position(value) >= 0
    choice.setCurrentIndex(choice.position(value))


def retype(control, text):
    control.selectAll()
    QTest.keyClicks(control, text)
    QTest.keyClick(control, Qt.Key.Key_Return)


def dialog_of(window):
    (dialog,) = [each for each in window.findChildren(QDialog) if each.isVisible()]
    return dialog


def drop(window, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    how = (Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(window, QDragEnterEvent(QPoint(300, 300), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(300, 300), *how))
