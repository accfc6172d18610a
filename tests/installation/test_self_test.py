import gc
import sys

import pytest
from PySide6.QtCore import QProcess, Qt
from PySide6.QtWidgets import QApplication, QWidget

from leafwise.methods.registry import METHODS
from leafwise_gui import launch
from leafwise_gui.self_test import checks, command, dialog, expected


def test_every_method_has_an_expected_score():
    for task, known in (("regression", expected.R2), ("classification", expected.AUC)):
        assert set(known) == {key for key, method in METHODS.items() if task in method.tasks}


def test_this_installation_passes(qapp, tmp_path, monkeypatch, capsys):
    """With three of the methods. The build scripts run it with all."""
    monkeypatch.setattr(checks, "METHODS", {key: METHODS[key] for key in ("dt-rf", "random-forest", "pls")})
    monkeypatch.setenv("LEAFWISE_HOME", str(tmp_path / "home"))
    status = launch.main(["self-test", "--keep", str(tmp_path / "kept")])
    gc.enable()
    printed = capsys.readouterr().out
    assert status == 0, printed
    assert printed.endswith("All 9 checks passed.\n")
    suffixes = [path.suffix for path in (tmp_path / "kept").iterdir()]
    assert set(suffixes) == {".csv", ".xlsx", ".leafwise", ".docx", ".pdf", ".html", ".png"}
    assert suffixes.count(".png") == 7
    assert not (tmp_path / "home").exists()


def test_a_wrong_score_is_a_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "METHODS", {"pls": METHODS["pls"]})
    monkeypatch.setitem(expected.R2, "pls", 0.3)
    with pytest.raises(expected.Mismatch, match=r"The R2 of PLS is 0\.\d+, and should be 0\.3 ± 0\.1"):
        checks.Checks(tmp_path).regression()


def test_a_failure_is_reported_and_the_other_checks_still_run(monkeypatch, capsys):
    steps = {
        "Undefined": lambda: expected.require_close("It", float("nan"), 1, 0.1),
        "Broken": lambda: 1 / 0,
        "Sound": lambda: "fine",
    }
    monkeypatch.setattr(command, "_checks", lambda _: steps.items())
    assert launch.main(["self-test"]) == 1
    printed = capsys.readouterr().out
    for words in (
        "FAILED  Undefined: It is nan",
        "ZeroDivisionError",
        "passed  Sound",
        "2 of 3 checks failed",
    ):
        assert words in printed


def test_commands_work_in_a_program_without_a_console(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert launch.main(["methods", "--jobs", "1"]) == 0


@pytest.fixture
def opened(qtbot, monkeypatch):
    parent = QWidget()
    qtbot.addWidget(parent)

    def open_with(*words):
        monkeypatch.setattr(dialog, "command", lambda: words)
        shown = dialog.SelfTest(parent)
        shown.open()
        return shown

    return open_with


def test_the_dialog_starts_the_real_command(qtbot, opened):
    shown = opened(*dialog.command(), "--help")
    qtbot.waitUntil(shown.bar.isHidden, timeout=60_000)
    assert shown.verdict.text() == "This installation works."
    qtbot.mouseClick(shown.copy, Qt.MouseButton.LeftButton)
    assert QApplication.clipboard().text().startswith("usage: leafwise self-test")


@pytest.mark.parametrize(
    "words", [(sys.executable, "-c", "raise SystemExit('broken')"), ("no such program",)]
)
def test_the_dialog_tells_of_a_failure(qtbot, opened, words):
    shown = opened(*words)
    qtbot.waitUntil(shown.bar.isHidden, timeout=60_000)
    assert shown.verdict.text().startswith("The self-test failed")
    assert shown.results.toPlainText()


def test_cancel_ends_the_process(qtbot, opened):
    shown = opened(sys.executable, "-c", "input()")
    assert shown.process.waitForStarted()
    shown.leave.click()
    assert shown.process.state() == QProcess.ProcessState.NotRunning
