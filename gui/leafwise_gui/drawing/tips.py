"""The tool tip that shows a point's compound, or what a box stands for."""

import html

from PySide6.QtCore import QBuffer, QIODevice, QObject, QPoint
from PySide6.QtWidgets import QToolTip, QWidget

from leafwise.descriptors.glossary import meaning
from leafwise.figures.marks import Compounds, Target
from leafwise_gui.jobs import Jobs
from leafwise_gui.pictures import Pictures
from leafwise_gui.widgets.basics import tip

_PICTURE = (200, 140)


class Tips(QObject):
    def __init__(self, widget: QWidget, jobs: Jobs) -> None:
        super().__init__(widget)
        #: The window's own, where there is one, so that a structure is drawn once for all views.
        self.pictures = jobs.findChild(Pictures) or Pictures(jobs)
        self.pictures.ready.connect(self._picture_ready)
        self._waiting: tuple[QPoint, Compounds, int] | None = None

    def show_compound(self, place: QPoint, compounds: Compounds, row: int) -> None:
        """Show the name at once, and the structure as soon as it is drawn."""
        name, structure = compounds.names[row], compounds.structures[row]
        lines = [f"<b>{html.escape(name[:120])}</b>"]
        pixmap = self.pictures.get(structure, *_PICTURE) if compounds.drawable and structure else None
        self._waiting = (place, compounds, row) if pixmap is None and compounds.drawable else None
        if pixmap:
            png = QBuffer()
            png.open(QIODevice.OpenModeFlag.WriteOnly)
            pixmap.save(png, "PNG")
            source = f"data:image/png;base64,{bytes(png.data().toBase64().data()).decode()}"
            lines.append(f'<img src="{source}" width="{_PICTURE[0]}" height="{_PICTURE[1]}">')
        elif structure and structure != name:
            lines.append(html.escape(structure[:120]))
        QToolTip.showText(place, f"<qt>{'<br>'.join(lines)}</qt>")

    def show_target(self, place: QPoint, target: Target | None) -> None:
        self._waiting = None
        lines = [target.tip, *map(meaning, target.explains)] if target else []
        QToolTip.showText(place, tip("\n".join(filter(None, lines))))

    def hide(self) -> None:
        self._waiting = None
        QToolTip.hideText()

    def _picture_ready(self) -> None:
        if self._waiting and QToolTip.isVisible():
            self.show_compound(*self._waiting)
