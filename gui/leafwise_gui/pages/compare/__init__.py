"""The Compare page: how well each run predicts, and where it can be trusted."""

from leafwise_gui.pages.compare.page import ComparePage

__all__ = ["ComparePage"]
