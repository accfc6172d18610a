"""Paints figure descriptions on the screen."""

from leafwise_gui.drawing.figure_view import FigureView
from leafwise_gui.drawing.tree_view import TreeView

__all__ = ["FigureView", "TreeView"]
