"""The Predict page."""

from leafwise_gui.pages.predict.page import PredictPage

__all__ = ["PredictPage"]
