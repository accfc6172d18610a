"""The papers' tables, measured with Leafwise and set beside the published figures."""
