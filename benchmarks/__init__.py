"""Measurements: against peers, of growth, at scale, and of the intervals' coverage."""
