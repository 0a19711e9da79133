"""Patterns of disagreement (Reidsma and Carletta 2008), for any task whose coders choose among labels.

The tests are this project's. Each treats the document, sentence or item as the independent unit, and is
corrected for the number of its kind.
"""
