"""Scores, distances, coefficients, intervals and reading scales. No linguistics, no files."""
