"""The Tree page."""

from leafwise_gui.pages.tree.page import TreePage

__all__ = ["TreePage"]
