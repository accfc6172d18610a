"""Light and dark looks. Widgets name a ``role`` property, and the style sheet does the rest."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

RESOURCES = files("leafwise_resources")
#: Reads on light and dark alike.
GREY = "#7d8b86"


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    stripe: str
    border: str
    control_border: str
    text: str
    muted: str
    disabled: str
    accent: str
    accent_hover: str
    on_accent: str
    selection: str
    warning: str
    warning_fill: str
    error: str
    sidebar: str


LIGHT = Colours(
    window="#f3f5f4",
    surface="#ffffff",
    stripe="#f7f9f8",
    border="#dde3e0",
    control_border="#b9c3be",
    text="#1c2522",
    muted="#5b6863",
    disabled="#9aa5a0",
    accent="#12715a",
    accent_hover="#0d5c49",
    on_accent="#ffffff",
    selection="#d5ece4",
    warning="#8a5300",
    warning_fill="#fdf1d8",
    error="#b3261e",
    sidebar="#15302a",
)
DARK = Colours(
    window="#191d1c",
    surface="#232827",
    stripe="#282e2c",
    border="#363e3b",
    control_border="#55615d",
    text="#e6ebe9",
    muted="#a3b0ab",
    disabled="#6a7571",
    accent="#55c7a5",
    accent_hover="#74d6b9",
    on_accent="#0b241d",
    selection="#274b41",
    warning="#f0bd62",
    warning_fill="#453820",
    error="#ff9a91",
    sidebar="#101514",
)
_current = LIGHT


def colours() -> Colours:
    return _current


def is_dark() -> bool:
    return _current is DARK


def apply(choice: str = "system") -> None:
    """Dress the application in "light", "dark", or whichever the "system" uses."""
    global _current
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    hints = QGuiApplication.styleHints()
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    hints.setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))
    _current = DARK if schemes.get(choice, hints.colorScheme()) == Qt.ColorScheme.Dark else LIGHT
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8")).substitute(
        asdict(_current),
        icons=str(RESOURCES / "icons").replace("\\", "/"),
        shade="dark" if is_dark() else "light",
    )
    if not application.styleSheet():
        application.setStyle("Fusion")
    if sheet != application.styleSheet():
        application.setStyleSheet("")  # Replacing one sheet with another restyles each widget many times.
        application.setPalette(_palette(_current))
        application.setStyleSheet(sheet)


def icon(name: str, colour: str = GREY) -> QIcon:
    """Return a line icon of the resources."""
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    pixmap = QPixmap()
    pixmap.loadFromData(drawing.replace("currentColor", colour).encode())
    return QIcon(pixmap)


def _palette(shades: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(shades.surface), QColor(shades.window))
    for colour, roles in (
        (shades.surface, (role.Base, role.Button, role.ToolTipBase)),
        (shades.stripe, (role.AlternateBase,)),
        (shades.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (shades.muted, (role.PlaceholderText,)),
        (shades.selection, (role.Highlight,)),
        (shades.accent, (role.Accent, role.Link, role.LinkVisited)),
        (shades.border, (role.Mid,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(shades.disabled))
    return palette
